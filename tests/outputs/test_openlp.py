"""Against a real OpenLP, which the tests share. It is slow to start, so only the last one ends it."""

import asyncio

import pytest

from tests.outputs.fakes import failure, reports
from tests.support.link import eventually, slide
from tests.support.openlp import running_openlp
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.integrations import openlp as output
from versecue.integrations.common import following
from versecue.integrations.link import Health

pytestmark = pytest.mark.rig


@pytest.fixture(scope="module")
def openlp():
    with running_openlp() as program:
        yield program


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr(following, "CHECK_EVERY_S", 0.5)


def running(link, openlp, **settings):
    return link.running(
        output, output.Config(**{"port": openlp.port, "password": openlp.password} | settings)
    )


async def shows(openlp, words):
    async def seen():
        text = await asyncio.to_thread(openlp.on_screen)
        return words in text if words else not text

    await eventually(seen)


async def test_verses_go_live_from_its_own_bible_and_a_clear_blanks_it(openlp, link):
    async with running(link, openlp):
        for osis, words in [("John.3.16", "so loved"), ("1John.3.16", "Hereby"), ("Song.2.1", "rose")]:
            link.set(live=slide(osis))
            await shows(openlp, words)
        link.set(live=None)
        await shows(openlp, "")
        link.set(live=slide("Ps.23.1"))
        await shows(openlp, "my shepherd")
        await reports(link, "ready")
    await shows(openlp, "")


async def test_a_verse_that_its_bible_lacks_does_not_leave_the_old_one_up(openlp, link):
    link.set(live=slide("John.3.16"))
    async with running(link, openlp):
        await shows(openlp, "so loved")
        for missing in (slide("John.3.17"), slide("Rom.8.28")):
            link.set(live=missing)
            await reports(link, "warning", f"has no {missing.label}")
            await shows(openlp, "")
        link.set(live=slide("Ps.23.1"))
        await shows(openlp, "my shepherd")
        await reports(link, "ready")


async def test_what_someone_else_put_up_is_not_blanked(openlp, link, monkeypatch):
    monkeypatch.setattr(following, "CHECK_EVERY_S", 3600)  # a check would send a slow verse a second time
    link.set(live=slide("John.3.16"))
    async with running(link, openlp):
        await reports(link, "ready")
        await shows(openlp, "so loved")
        openlp.call("v2/plugins/bibles/live", id="Psalms 1:1")
        await shows(openlp, "Blessed")
    link.set(live=None)
    link.report(Health("starting"))
    async with running(link, openlp):
        await reports(link, "ready")
    assert "Blessed" in openlp.on_screen()


async def test_a_wrong_password_is_named(openlp, link):
    async with running(link, openlp, password="hunter2") as attempt:
        assert isinstance(await failure(attempt), Misconfigured)


async def test_quitting_while_idle_is_noticed(openlp, link):
    async with running(link, openlp) as attempt:
        await reports(link, "ready")
        openlp.quit()
        assert isinstance(await failure(attempt), Unavailable)
