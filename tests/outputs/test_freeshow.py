import pytest

from tests.outputs.fakes import FreeShow, reports
from tests.support.link import eventually, slide
from versecue.integrations import freeshow


@pytest.fixture
async def show():
    async with FreeShow() as fake:
        yield fake


def running(link, show, **settings):
    return link.running(freeshow, freeshow.Config(port=show.port, **settings))


async def test_the_verse_goes_by_number_to_the_chosen_bible(show, link):
    link.set(live=slide("1John.1.9"))
    async with running(link, show, bible="kjv"):
        assert (await eventually(lambda: show.slide))["tempItems"] == ["62.1.9", "kjv"]


@pytest.mark.parametrize("theirs", [{"id": "song"}, {"id": "temp", "tempItems": ["19.23.1"]}])
async def test_what_the_operator_put_up_since_is_not_cleared(show, link, theirs):
    link.set(live=slide())
    async with running(link, show):
        await show.checked_twice()
        show.slide = theirs
        link.set(live=None)
        await show.checked_twice()
    assert show.slide == theirs


async def test_a_verse_that_its_bible_lacks_does_not_leave_the_old_one_up(show, link):
    show.lacks = ["19.23.1"]
    link.set(live=slide())
    async with running(link, show):
        await show.checked_twice()
        link.set(live=slide("Ps.23.1"))
        await reports(link, "warning", "not showing")
        assert show.slide is None


@pytest.mark.parametrize("answer", [None, {}, {"data": "words"}, {"data": {}}], ids=str)
async def test_a_version_that_does_not_say_what_is_up_still_gets_and_loses_the_verse(show, link, answer):
    usual = show.answer
    show.answer = lambda request, body: answer if show.is_check(request, body) else usual(request, body)
    link.set(live=slide())
    async with running(link, show):
        await show.checked_twice()
        assert show.slide
        link.set(live=None)
        await eventually(lambda: show.slide is None)


async def test_variables_get_our_words_with_nothing_to_expand(show, link):
    link.set(live=slide(text='Jesus {time} <b>"wept"'))
    async with running(link, show, variables={"Verse": "{text}", "Where": "{reference}"}):
        await reports(link, "ready")
        assert show.variables == {"Verse": 'Jesus (time) ‹b›"wept"', "Where": "John 11:35"}
    assert show.variables == {"Verse": "", "Where": ""}
    assert show.slide is None
