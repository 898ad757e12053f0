"""The overlay, the stage display and the captions, in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.support.booth import Booth
from tests.support.browser import picture, visit
from tests.support.rigs import wait_for
from versecue.engine.bible.reference import VERSE_COUNT, Ref
from versecue.engine.bible.translation import Translation
from versecue.engine.settings import DisplaySettings
from versecue.engine.speech.heard import Heard

pytestmark = pytest.mark.rig

SLIDE = ".slide:not(.leaving)"
MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>'
SCREENS = [(1920, 1080), (1024, 768), (390, 844), (1280, 200), (320, 180)]
WHOLLY_SEEN = """() => [...document.querySelectorAll(".slide:not(.leaving)")].every((slide) => {
    const box = slide.getBoundingClientRect();
    const inside = (inner, outer) => inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1
        && inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
    return inside(box, new DOMRect(0, 0, innerWidth, innerHeight))
        && [...slide.querySelectorAll(".text, .caption")].every((part) => !part.offsetHeight
            || inside(part.getBoundingClientRect(), box));
})"""


def wear(booth, page, theme):
    booth.command("theme", theme)
    expect(page.locator(f'.theme[href*="{theme}"]')).to_have_count(1)
    expect(page.locator(".theme")).to_have_count(1)  # the old one goes when the new one has loaded
    expect(page.locator("#screen")).to_have_class("dressed")


def test_the_overlay_follows_the_screen_and_is_transparent_around_it(booth, browser):
    with visit(browser, f"{booth.url}/overlay") as page:
        booth.say("Turn to John 11:35.")
        expect(page.locator(SLIDE)).to_have_text("Jesus wept.John 11:35 KJV")
        expect(page.locator(SLIDE)).to_be_visible()
        alpha = picture(page).getchannel("A")
        assert alpha.getbbox()[1] > alpha.height * 0.6
        booth.command("opacity", 0.5)
        expect(page.locator("#screen")).to_have_css("opacity", "0.5")
        booth.command("hide")
        expect(page.locator(".slide")).to_have_count(0)
        assert picture(page).getchannel("A").getbbox() is None
        wear(booth, page, "chroma-key")
        assert picture(page).getcolors() == [(alpha.width * alpha.height, (0, 255, 0, 255))]


def test_the_longest_verse_in_two_translations_fits_every_theme_and_screen(library, tmp_path, browser):
    display = DisplaySettings(second_translation="NHEB", show_copyright=True)
    with Booth(library, tmp_path, display=display) as booth, visit(browser, f"{booth.url}/overlay") as page:
        booth.command("goto", "Esther 8:9")
        for theme in ("lower-third", "full-screen", "chroma-key", None):
            wear(booth, page, theme) if theme else page.goto(f"{booth.url}/stage")
            wordings = [
                translation.text(Ref.from_osis("Esth.8.9")) for translation in library.translations[:2]
            ]
            expect(page.locator(SLIDE).first.locator(".text")).to_have_text(wordings)
            for width, height in SCREENS:
                page.set_viewport_size({"width": width, "height": height})
                page.wait_for_function(WHOLLY_SEEN)


def test_a_right_to_left_bible_with_gaps_and_markup_is_shown_as_text(library, tmp_path, browser):
    texts = [f"בְּרֵאשִׁית בָּרָא {MARKUP}"] + [""] * (VERSE_COUNT - 1)
    hebrew = Translation("<i>H</i>", "Hebrew", "he", "© <u>Society</u>", "digest", texts, rtl=True)
    library = replace(library, translations=(*library.translations, hebrew))
    display = DisplaySettings(translation=hebrew.name, show_copyright=True)
    with Booth(library, tmp_path, display=display) as booth, visit(browser, booth.url) as page:
        booth.command("goto", "Genesis 1:1")
        for path in ("/", "/stage", "/overlay"):
            page.goto(booth.url + path)
            expect(page.locator(".text").first).to_have_text(texts[0])
            expect(page.locator(".text").first).to_have_css("direction", "rtl")
            expect(page.locator(".slide img, b:text('bold'), i, u")).to_have_count(0)
        expect(page.locator(".copyright")).to_have_text(hebrew.copyright)
        booth.command("next_verse")
        expect(page.locator(f"{SLIDE} .translation")).to_have_text("KJV (not in <i>H</i>)")
        expect(page.locator(f"{SLIDE} .text")).to_have_css("direction", "ltr")


def test_the_users_own_theme_is_found_and_followed_as_it_is_edited(booth, browser):
    booth.command("goto", "John 11:35")
    with visit(browser, f"{booth.url}/overlay?theme=Advent") as page:
        expect(page.locator(".text")).to_have_css("color", "rgb(255, 255, 255)")
        booth.places.themes.mkdir()
        for colour in ("rgb(128, 0, 128)", "rgb(0, 0, 255)"):
            (booth.places.themes / "advent.css").write_text(
                f'@import "full-screen.css"; .text {{ color: {colour} }}'
            )
            expect(page.locator(".text")).to_have_css("color", colour)
        expect(page.locator(".text")).to_have_css("text-align", "center")


def test_the_overlay_outlasts_a_restart_and_empties_if_the_daemon_stays_away(booth, browser):
    booth.command("goto", "John 11:35")
    with visit(browser, "about:blank") as page:
        page.clock.install()
        page.goto(f"{booth.url}/overlay")
        expect(page.locator(SLIDE)).to_contain_text("Jesus wept.")
        booth.stop()
        page.clock.run_for(1000)
        assert "Jesus wept." in page.locator(SLIDE).text_content()
        wait_for(lambda: page.clock.run_for(5000) or not page.locator(".slide").count())
        booth.start()
        booth.command("goto", "Psalm 23:1")
        expect(page.locator(SLIDE)).to_contain_text("my shepherd")


def test_the_stage_shows_this_verse_and_the_next(booth, browser):
    with visit(browser, f"{booth.url}/stage") as page:
        booth.command("goto", "Romans 8:28-30")
        expect(page.locator("#current .reference")).to_have_text("Romans 8:28 of 28-30")
        expect(page.locator("#upcoming")).to_contain_text("For whom he did foreknow")
        booth.stop()
        expect(page.get_by_role("status")).to_contain_text("Lost VerseCue")


def test_captions_rewrite_the_open_sentence_and_keep_markup_as_text(booth, browser):
    with visit(browser, "about:blank") as page:
        with page.expect_websocket() as opening:
            page.goto(f"{booth.url}/captions")
        opening.value.wait_for_event("framereceived")
        booth.say(MARKUP)
        booth.call(booth.hub.hear, Heard(0, ("Good",), ("mourning",)))
        expect(page.locator("#lines p")).to_have_text([MARKUP, "Good mourning"])
        booth.call(booth.hub.hear, Heard(0, ("morning.",), pause=True))
        expect(page.locator("#lines p")).to_have_text([MARKUP, "Good morning."])
