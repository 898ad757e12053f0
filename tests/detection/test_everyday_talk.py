"""Numbers in ordinary talk while a passage is open. A number in a story is a wait, in seconds."""

import re

import pytest


def told(service, story, punctuated=True):
    for step in ["Romans 8:28.", *story.split(" | ")]:
        if step.isdigit():
            service.wait(int(step))
        else:
            service.say(step if punctuated else re.sub(r"[,.](?=\s|$)", "", step).lower())
    service.finish()
    return service.shown[1:]


@pytest.mark.parametrize("punctuated", [True, False])
@pytest.mark.parametrize(
    "story",
    [
        "No one is left out.",
        "Hang on, one moment.",
        "Actually, one of the best things about it is this.",
        "Let's take these verses one at a time.",
        "Read the verse one more time.",
        "I love this verse. | Two things stand out.",
        "Let's look at this chapter one section at a time.",
        "And Sirach three, verse two.",
        "Turn to Blorgan four, verse twelve.",
        "The earthquake measured 7.2 on the Richter scale.",
        "We offer 1:1 mentoring.",
        "He ran the mile in 4:12.",
        "600 | Here are the notices. | Next, please.",
        "Next slide, please.",
        "The ladies are studying the book of Esther. | They start at 9:30, in the hall.",
        "I love the old hymn It Is Well. | Listen to verse three.",
        "Please stand for Be Thou My Vision, verses one, two and five.",
        "Look at the second verse of that poem.",
        "In Romans 6, 7, and 8, Paul explains sanctification.",
    ],
)
def test_talk_leaves_the_screen_alone(service, story, punctuated):
    assert told(service, story, punctuated) == []


@pytest.mark.parametrize("punctuated", [True, False])
@pytest.mark.parametrize(
    ("story", "shown"),
    [
        ("John 14:6. | No one comes to the Father except through me.", "John.14.6"),
        ("Turn to Psalm 23. | No one is left out.", "Ps.23.1"),
        ("Sorry, two.", "Rom.8.2"),
        ("Look at the verse 31.", "Rom.8.31"),
        ("Point two, verse five.", "Rom.8.5"),
        ("Turn with me to the book of Habakkuk. | 45 | Chapter 2, verse 4.", "Hab.2.4"),
        ("Look at the next chapter, verse 3.", "Rom.9.3"),
        ("In the previous chapter, verse 24.", "Rom.7.24"),
        ("Turn to Matthew chapters five, six and seven.", "Matt.5.1"),
        ("Turn to Exodus twenty one through seventeen.", "Exod.20.1"),
    ],
)
def test_only_the_verse_that_was_meant_shows(service, story, shown, punctuated):
    assert told(service, story, punctuated) == [shown]


@pytest.mark.parametrize(
    ("story", "words", "meant"),
    [
        ("James says in chapter two verse nine that it is sin.", "If ye have respect to persons", "Jas.2.9"),
        ("Turn to Corinthians chapter 13. | Now look at verse 4.", "Charity suffereth long", "1Cor.13.4"),
    ],
)
def test_a_number_that_may_be_another_books_waits_for_its_words(service, story, words, meant):
    assert told(service, story) == []
    assert service.queue[0] == meant
    service.say(words)
    assert service.live == meant
