import asyncio

from tests.support.link import eventually
from tests.support.suggestions import queue_of
from versecue.engine.bible.reference import Ref
from versecue.engine.commands import Command
from versecue.integrations.control import sight as sight_module
from versecue.integrations.control.sight import Sight
from versecue.integrations.control.surface import Surface

JOHN, PSALM, JUDE = map(Ref.from_osis, ["John.3.16", "Ps.23.1", "Jude.1.20"])


def test_a_place_means_what_stood_there_a_reaction_time_ago():
    sight = Sight()
    sight.show([JOHN], 0)
    sight.show([PSALM, JOHN], 10)
    sight.show([JUDE, PSALM, JOHN], 10.2)
    assert [sight.at(1, t) for t in (10.3, 10.5, 10.7)] == [JOHN, PSALM, JUDE]


def test_a_place_that_was_empty_gives_its_first_occupant():
    sight = Sight()
    sight.show([JOHN], 0)
    sight.show([JOHN, PSALM], 10)
    assert (sight.at(2, 10.1), sight.at(3, 10.1)) == (PSALM, None)


def test_a_suggestion_that_has_just_left_can_still_be_taken():
    sight = Sight()
    sight.show([JOHN], 0)
    sight.show([], 10)
    assert (sight.at(1, 10.1), sight.at(1, 11)) == (JOHN, None)


def test_a_queue_that_was_emptied_starts_afresh():
    sight = Sight()
    sight.show([JOHN], 0)
    sight.show([], 10)
    sight.show([PSALM], 10.1)
    assert sight.at(1, 10.2) == PSALM


async def test_take_gives_the_verse_under_the_finger_but_keeps_up_with_the_operator(link, monkeypatch):
    monkeypatch.setattr(sight_module, "REACTION_S", 3600)
    surface = Surface("test", link)

    def direct(command):
        link.commands.append(command)
        link.set(queue=tuple(one for one in link.state.queue if str(one.ref) != command.value))

    async def operate():
        link.set(queue=queue_of("Ps.23.1", "John.3.16"))
        await asyncio.sleep(0)
        surface.send(Command("dismiss", 1))
        surface.send(Command("take", 1))

    link.command = direct
    link.set(queue=queue_of("John.3.16"))
    await surface.serve(operate())
    assert link.commands == [Command("dismiss", "John.3.16"), Command("take", "Ps.23.1")]


async def test_a_fader_is_thinned_but_keeps_its_order_and_its_last_value(link):
    surface = Surface("test", link)
    for step in range(1000):
        surface.send(Command("confidence", step / 1000))
        if step == 500:
            surface.send(Command("confidence_step", 0.1))
    await eventually(lambda: len(link.commands) == 4)
    assert [command.value for command in link.commands] == [0.0, 0.5, 0.1, 0.999]
