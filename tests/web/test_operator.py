"""The operator's page, in Chromium."""

import contextlib
import functools
import http.server
import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, visit
from tests.support.rigs import wait_for
from versecue.daemon.hub import Witness
from versecue.daemon.web.tokens import load_tokens, renew_tokens
from versecue.engine.commands import COMMANDS
from versecue.integrations.link import Health

pytestmark = pytest.mark.rig


class Presses(Witness):
    def __init__(self):
        self.names = set()

    def commanded(self, command):
        self.names.add(command.name)


@contextlib.contextmanager
def desk(browser, url, device=DESKTOP):
    with visit(browser, url, device) as page:
        expect(page.locator("#health-summary")).not_to_be_empty()
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, ref):
    return page.locator(f'.card[data-ref="{ref}"]')


def offered(page):
    return page.locator(".card").evaluate_all("(cards) => cards.map((card) => card.dataset.ref)")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_service_is_run_from_the_page_with_every_command(booth, browser, device):
    booth.hub.witnesses.append(presses := Presses())
    with desk(browser, booth.url, device) as page:
        live, preview = page.locator("#live .reference"), page.locator("#preview .reference")

        def press(*names):
            for name in names:
                button(page, name).tap() if device is PHONE else button(page, name).click()

        booth.say("Turn with me to John 3:16.")
        expect(live).to_have_text("John 3:16")
        expect(page.locator("#words")).to_have_text("Turn with me to John 3:16.")

        press("Assist")
        expect(button(page, "Assist")).to_have_attribute("aria-pressed", "true")
        booth.say("Look at Romans 8:28.")
        expect(card(page, "Rom.8.28")).to_contain_text("all things work together")
        [suggestion] = [each for each in booth.state.queue if str(each.ref) == "Rom.8.28"]
        expect(card(page, "Rom.8.28").locator(".strategy")).to_have_text("Reference")
        expect(card(page, "Rom.8.28").locator(".confidence")).to_have_text(f"{suggestion.confidence:.0%}")
        card(page, "Rom.8.28").get_by_text(suggestion.snippet).last.click()
        expect(card(page, "Rom.8.28").locator(".why")).to_be_visible()
        press("Show Romans 8:28")
        expect(live).to_have_text("Romans 8:28")
        booth.say("Now turn to Psalm 23:1.")
        wait_for(lambda: offered(page) == booth.call(booth.hub.status)["queue"])  # the cards have settled
        press("Dismiss Psalm 23:1")
        expect(card(page, "Ps.23.1")).to_have_count(0)

        for name, label in [
            ("Undo", "John 3:16"),
            ("Next verse", "John 3:17"),
            ("Next page", "John 3:18"),
            ("Previous page", "John 3:17"),
            ("Previous verse", "John 3:16"),
            ("Next chapter", "John 4:1"),
            ("Previous chapter", "John 3:1"),
        ]:
            press(name)
            expect(live).to_have_text(label)

        page.get_by_role("searchbox").fill("jn 11:35")
        press("Preview John 11:35", "Add to playlist", "Preview the verse after", "Preview the verse after")
        press("Preview the verse before", "Add to playlist", "Send live")
        expect(preview).to_have_text("John 11:36")
        expect(live).to_have_text("John 11:36")
        press("Next in the playlist", "Next in the playlist", "Previous in the playlist")
        expect(page.locator("#passages [aria-current=true]")).to_have_text("John 11:35")
        press("John 11:36", "Remove the added verses", "Hold", "Listen", "Hide")
        expect(page.locator("#passages li")).to_have_count(0)
        expect(page.locator("#tally")).to_have_text("Off air")
        page.keyboard.press("b")
        press("On air")
        page.get_by_role("slider", name="Threshold").fill("0.6")
        press("Raise the threshold")
        page.get_by_role("slider", name="Opacity").fill("0.4")
        page.get_by_role("combobox", name="Theme").select_option("full-screen")
        page.get_by_role("combobox", name="Translation").select_option("NHEB")
        expect(page.locator("#live .translation")).to_have_text("NHEB")
        state = booth.state
        assert (state.hold, state.listening, state.on_air, state.theme) == (True, False, True, "full-screen")
        assert (state.threshold, state.opacity) == pytest.approx((0.65, 0.4))

        press("Clear")
        expect(live).to_have_count(0)
        press("New service…", "Begin")
        expect(button(page, "Hold")).to_have_attribute("aria-pressed", "false")
        assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    assert presses.names == set(COMMANDS)


def test_the_longest_reference_is_whole_on_a_card_at_every_width(booth, browser):
    booth.command("mode", "assist")
    booth.say("Turn to Second Thessalonians 3:16.")
    with desk(browser, booth.url, PHONE) as page:
        expect(page.locator(".card b")).to_have_text("2 Thessalonians 3:16")
        page.evaluate("document.fonts.ready")
        for width in (320, 390, 720, 1000):
            page.set_viewport_size({"width": width, "height": 800})
            page.wait_for_function(
                """(width) => document.documentElement.scrollWidth === width
                    && [...document.querySelectorAll(".title, .title b, #health-summary")]
                        .every((part) => part.scrollWidth <= part.clientWidth)""",
                arg=width,
            )


def test_a_card_stays_under_a_finger_while_the_queue_changes(booth, browser):
    booth.command("mode", "assist")
    booth.say("Turn to John 3:16.")
    with desk(browser, booth.url) as page:
        button(page, "Show John 3:16").hover()
        page.mouse.down()
        place = card(page, "John.3.16").bounding_box()
        booth.say("Turn to Romans 8:28.")
        booth.command("dismiss", "John 3:16")
        expect(page.locator(".card.gone")).to_have_count(1)
        assert offered(page) == ["John.3.16", "Rom.8.28"]
        assert card(page, "John.3.16").bounding_box() == place
        page.mouse.up()
        expect(page.locator("#live .reference")).to_have_text("John 3:16")
        wait_for(lambda: offered(page) == ["Rom.8.28"])


def test_a_press_on_a_card_that_is_taking_anothers_place_does_nothing(booth, browser):
    booth.command("mode", "assist")
    booth.say("Turn to John 3:16.")
    booth.say("Turn to Romans 8:28.")
    with desk(browser, booth.url) as page:
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
        first = page.locator(".card").first.bounding_box()
        booth.command("dismiss", 1)
        expect(page.locator(".card")).to_have_count(1)
        page.locator(".card").evaluate("(card) => (card.getAnimations()[0].currentTime = 350)")
        page.mouse.click(first["x"] + 100, first["y"] + 40)
        page.keyboard.press("1")
        expect(page.locator("#toast")).to_contain_text("nothing was done")
        assert booth.live_ref is None


def test_the_keyboard_runs_the_screen_but_not_while_typing(booth, browser):
    booth.command("mode", "assist")
    booth.say("Turn to Romans 8:28.")
    with desk(browser, booth.url) as page:
        live = page.locator("#live .reference")
        page.keyboard.press("1")
        page.keyboard.press("ArrowRight")
        expect(live).to_have_text("Romans 8:29")
        page.keyboard.type("/2 chronicles 7:14-16")
        page.keyboard.press("Enter")
        expect(live).to_have_text("2 Chronicles 7:14 of 14-16")
        assert (booth.state.hold, booth.state.listening) == (False, True)
        page.keyboard.press("u")
        expect(live).to_have_text("Romans 8:29")
        page.keyboard.press("?")
        expect(page.get_by_role("dialog")).to_contain_text("Clear the screen")


def test_the_level_and_each_fault_with_its_cure_are_shown(booth, browser):
    with desk(browser, booth.url) as page:
        booth.hub.level_db = -18.2
        booth.call(booth.hub.report, "obs", Health("retrying", "<b>OBS</b> is not answering.", "Start OBS."))
        expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "-18")
        expect(page.locator("#health-summary")).to_have_text("1 problem")
        expect(page.locator(".part.retrying p")).to_have_text(["<b>OBS</b> is not answering.", "Start OBS."])


def test_the_page_says_when_the_daemon_has_frozen_or_gone_and_comes_back_by_itself(booth, browser):
    with desk(browser, booth.url) as page:
        lost = page.get_by_text("Lost the connection")
        with booth.frozen():
            expect(lost).to_be_visible()
        expect(lost).to_be_hidden()
        booth.stop()
        expect(lost).to_be_visible()
        booth.start()
        booth.command("goto", "John 11:35")
        expect(page.locator("#live .text")).to_have_text("Jesus wept.")
        expect(lost).to_be_hidden()


def test_a_viewers_link_cannot_press_and_a_renewed_one_says_so(booth, browser):
    with desk(browser, f"{booth.url}/?token={load_tokens(booth.places).viewer.get_secret_value()}") as page:
        button(page, "Hold").click()
        expect(page.locator("#toast")).to_contain_text("can only look")
        assert not booth.state.hold
        renew_tokens(booth.places)
        expect(page.locator("#lost")).to_contain_text("has been renewed")


def test_another_website_in_the_same_browser_gets_nowhere(booth, browser, tmp_path_factory):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path_factory.mktemp("site"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        with visit(browser, f"http://127.0.0.1:{site.server_port}/") as page:
            listened = page.evaluate(
                """async (url) => {
                    const body = '{"command": "hold", "value": true}';
                    const blind = { method: "POST", mode: "no-cors", body };
                    await fetch(`${url}/api/v1/command`, blind).catch(() => {});
                    const image = Object.assign(new Image(), { src: `${url}/api/v1/command/hold?value=on` });
                    await image.decode().catch(() => {});
                    const socket = new WebSocket(`${url.replace("http", "ws")}/api/v1/events`);
                    return new Promise((end) => (socket.onopen = socket.onerror = ({ type }) => end(type)));
                }""",
                booth.url,
            )
        site.shutdown()
    assert (listened, booth.state.hold) == ("error", False)
