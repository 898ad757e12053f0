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
        "Jesus said to his disciples that morning was coming.",
        "He will come to judge the living and the dead.",
        "John says in his first letter, chapter 1, verse 9.",
        "The writer to the Hebrews says in chapter 11, verse 1.",
        "In Matthew, Jesus says in chapter 5, verse 14.",
        "Turn to number 330, Amazing Grace, verses 1, 2 and 4.",
        "Our memory verse, 3 times together.",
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
        ("The reading is from Luke, page 1048, chapter 15, verse 11.", "Luke.15.11"),
        ("It is from the twelfth chapter of Paul's letter to the Romans, verse 2.", "Rom.12.2"),
        (
            "The second chapter of the Gospel according to Saint Luke, beginning at the eighth verse.",
            "Luke.2.8",
        ),
        ("Point one, John 3:16.", "John.3.16"),
        ("John 10:10, second part.", "John.10.10"),
        ("Paul speaks in verse 35 of the love of Christ.", "Rom.8.35"),
        ("Verse 31 of course is the climax.", "Rom.8.31"),
        ("We just sang about it, look at verse 31.", "Rom.8.31"),
        ("Let's read the next verse together.", "Rom.8.29"),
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


def test_one_of_does_not_join_the_number_before_its_comma(service):
    assert told(service, "Galatians chapter two verse twenty, one of my favourite verses.") == ["Gal.2.20"]


def test_a_man_in_the_passage_is_no_book(service):
    told(service, "Matthew 14:22. | Look at Peter in verse 28.")
    assert service.queue == ["Matt.14.28"]


def test_a_psalm_that_calls_for_singing_is_still_followed(service):
    story = "Psalm 95 verse 1. | Come let us sing for joy to the Lord. | Now verse 6."
    assert told(service, story) == ["Ps.95.1", "Ps.95.6"]


def test_a_name_that_is_only_faintly_like_a_book_is_offered(service):
    assert told(service, "Now listen to wo be dire chapter one verse four.") == []
    assert service.queue == ["Obad.1.4"]
    service.say("This scripture comes from a Bacchic chapter three verse sixteen.")
    assert service.live == "Rom.8.28"
