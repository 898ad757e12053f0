from dataclasses import replace

import numpy as np

from tests.support.service import Service
from versecue.engine.bible.library import Library
from versecue.engine.bible.reference import Passage, Ref
from versecue.engine.detection.concordance import Concordance
from versecue.engine.detection.paraphrase import NEIGHBOURS
from versecue.engine.meaning.descriptions import Likeness, gists

SHEPHERD = "The Lord is my shepherd, I shall not want."
BLESSING = "The Lord bless thee and keep thee, the Lord make his face shine upon thee."


def kjv(library, osis):
    return library.get("KJV").text(Ref.from_osis(osis))


def test_an_unannounced_reading_is_followed_verse_by_verse(service, library):
    verses = [f"Acts.27.{verse}" for verse in range(13, 20)]
    for osis in verses:
        service.say(kjv(library, osis))
        assert service.live == osis
    assert service.shown == verses


def test_a_reading_runs_on_into_the_next_chapter(service, library):
    service.say("Isaiah 52:15.", kjv(library, "Isa.52.15"), kjv(library, "Isa.53.1"))
    assert service.shown == ["Isa.52.15", "Isa.53.1"]


def test_a_parallel_passage_does_not_pull_a_reading_away(service):
    service.say("Turn to First Chronicles 17:1.", "Now when David was dwelling in his house,")
    service.say(
        "David said to Nathan the prophet, See now, I dwell in a house of cedar, but the ark is in a tent."
    )
    assert service.shown == ["1Chr.17.1"]


def test_parallels_are_offered_beside_a_quotation(service):
    service.say("Heaven and earth shall pass away, but my words shall not pass away.")
    assert {service.live, *service.queue} == {"Matt.24.35", "Mark.13.31", "Luke.21.33"}


def test_a_range_named_after_its_reading_does_not_go_back(service, library):
    service.say(*(kjv(library, f"Matt.9.{verse}") for verse in (27, 28, 29)), "Matthew 9, 27 to 29.")
    assert service.shown == ["Matt.9.27", "Matt.9.28", "Matt.9.29"]


def test_the_passage_is_remembered_after_the_verse_has_left(service):
    service.say("Turn to Daniel 6:1.")
    service.wait(600)
    assert service.live is None
    service.say("Now verse ten.")
    assert service.live == "Dan.6.10"


def test_sung_scripture_is_only_offered_but_a_spoken_reference_shows(service):
    service.say(SHEPHERD, music=True)
    assert (service.live, service.queue) == (None, ["Ps.23.1"])
    service.say("Turn to John 10:11.", music=True)
    assert service.live == "John.10.11"


def test_lines_that_keep_repeating_are_a_song(service):
    service.say(*["We are marching on and on in the morning light."] * 4, BLESSING)
    assert service.live is None
    assert "Num.6.24" in service.queue


def test_pages_follow_the_reader(library, concordance):
    service = Service(library, concordance, page_chars=120)
    service.say("Esther 8:9.")
    pages = service.state.live.pages
    for number, page in enumerate(pages):
        words = page.split()
        service.say(" ".join(words[:8]))
        assert service.state.live.page == number
        service.say(" ".join(words[8:]))
    assert len(pages) > 3


def test_notes_decide_between_two_readings(service):
    noted = Ref.from_osis("Gen.12.6")
    service.pipeline.use_notes([Passage(noted, noted)], service.t)
    service.say("Look at Genesis 126.")
    assert service.live == "Gen.12.6"
    assert service.pipeline.expectation().books[0] == "Genesis"


def test_a_translation_is_switched_by_voice_only_when_installed(service):
    service.say("John 3:16.", "The NIV says it differently.")
    assert service.state.live.wording.translation == "KJV"
    service.say("The NHEB says it differently.")
    assert service.state.live.wording.translation == "NHEB"
    service.say("I grew up in the New King James.")
    assert service.state.live.wording.translation == "NHEB"
    service.say("Let's see it in the King James.")
    assert service.state.live.wording.translation == "KJV"


def test_the_translation_being_read_can_be_shown(library, concordance):
    service = Service(library, concordance, follow_translation=True)
    service.say(library.get("NHEB").text(Ref.from_osis("Phil.4.6")))
    assert service.state.live.wording.translation == "NHEB"
    service.say("In the King James it says this.")
    assert service.state.live.wording.translation == "KJV"


def likeness(verses=(), gist_of=None):
    """As the index gives it, with a crowd of verses that are alike by chance."""
    crowd = [(Ref.at(index), 0.3) for index in range(NEIGHBOURS - len(verses))]
    cosines = np.array([0.8 if str(Ref.at(each.verses[0])) == gist_of else 0.1 for each in gists()])
    return Likeness([*verses, *crowd], cosines, np.zeros(0))


def test_a_verse_is_offered_by_its_gist_alone(service):
    service.say("Do not get tired of doing right, because the harvest comes in time if you do not quit.")
    query = service.pipeline.meaning_query()
    service.pipeline.hear_meaning(query, likeness(), service.t)
    assert "Gal.6.9" not in service.queue
    service.pipeline.hear_meaning(query, likeness(gist_of="Gal.6.9"), service.t)
    assert (service.live, service.queue[0]) == (None, "Gal.6.9")


def test_meaning_alone_offers_and_with_some_words_it_shows(service):
    near = likeness([(Ref.from_osis("Prov.15.1"), 0.8)])
    service.say("Replying softly calms a furious person down, while cutting remarks only make things worse.")
    service.pipeline.hear_meaning(service.pipeline.meaning_query(), near, service.t)
    assert (service.live, service.queue) == (None, ["Prov.15.1"])
    service.say("So give a gentle answer and turn it aside.")
    service.finish()
    assert service.live == "Prov.15.1"


def test_a_damaged_concordance_is_built_again(library, tmp_path):
    texts = ["Let there be light" if index == 2 else "" for index in range(len(library.get("KJV").texts))]
    small = Library((replace(library.get("KJV"), texts=texts, digest="small"),))
    first = Concordance.load(small, tmp_path)
    (path,) = tmp_path.glob("concordance/*.npz")
    whole = path.read_bytes()
    path.write_bytes(whole[:400] + bytes(200) + whole[600:])
    assert Concordance.load(small, tmp_path).tokens.tolist() == first.tokens.tolist()
    assert path.read_bytes()[400:600] == whole[400:600]


def test_the_page_turns_on_unsettled_words_only_if_they_open_the_next_verse(service):
    service.say("Psalm 23:1.", SHEPHERD)
    service.hear(tentative="He was a shepherd")
    assert service.live == "Ps.23.1"
    service.hear(tentative="He makes me")
    assert service.live == "Ps.23.2"


def in_colossians_then_romans(service, library):
    service.say("Turn to Colossians 3:5.", *(kjv(library, f"Col.3.{verse}") for verse in (5, 6, 7)))
    service.say("He says the same in Romans 8:13.")


def test_a_verse_number_goes_back_to_the_main_passage_after_a_cross_reference(service, library):
    in_colossians_then_romans(service, library)
    service.wait(20)
    service.say("Now verse 8.")
    assert service.live == "Col.3.8"


def test_a_verse_number_that_could_be_either_waits_for_its_words(service, library):
    in_colossians_then_romans(service, library)
    service.say("Now verse 8.")
    assert (service.live, sorted(service.queue)) == ("Rom.8.13", ["Col.3.8", "Rom.8.8"])
    service.say("But now ye also put off")
    assert service.live == "Col.3.8"


def test_an_offered_reference_opens_its_passage_once_its_words_confirm_it(service):
    service.say(
        "Turn to John 3:16.", "Now Genesis 126.", "And God said, let us make man in our image.", "Verse 31."
    )
    assert service.shown == ["John.3.16", "Gen.1.26", "Gen.1.31"]


def test_a_passage_that_repeats_itself_is_no_song(service, library):
    verses = [f"Matt.5.{verse}" for verse in range(28, 34)]
    service.say("Turn to Matthew 5:28.", *(library.get("NHEB").text(Ref.from_osis(osis)) for osis in verses))
    assert service.shown == verses


def in_titus_then_ezekiel(service, library):
    service.say("Turn to Titus 3:3.", *(kjv(library, f"Titus.3.{verse}") for verse in (3, 4, 5)))
    service.say("Turn to Ezekiel 36:26.", kjv(library, "Ezek.36.26"))
    service.wait(30)


def test_a_book_named_alone_leads_back_to_the_main_passage(service, library):
    in_titus_then_ezekiel(service, library)
    service.say("Okay, back to Titus.", "Look at verse six.")
    assert service.live == "Titus.3.6"


def test_a_leap_that_only_the_main_passage_explains_waits_for_its_words(service, library):
    in_titus_then_ezekiel(service, library)
    service.say("Look at verse six.")
    assert (service.live, sorted(service.queue)) == ("Ezek.36.26", ["Ezek.36.6", "Titus.3.6"])
    service.say("Which he shed on us abundantly")
    assert service.live == "Titus.3.6"


def test_two_small_words_do_not_turn_the_page(service, library):
    service.say("Haggai 1:6.", library.get("NHEB").text(Ref.from_osis("Hag.1.6")), "Hey, is that not us?")
    assert service.shown == ["Hag.1.6"]


def test_a_reference_is_explained_by_its_own_sentence_as_it_was_heard(service):
    service.say("Amen. See Song of Solomon 2:4.")
    assert service.detections[0].snippet == "See Song of Solomon 2:4."


def test_the_lords_prayer_stays_in_matthew(service):
    service.say(
        "Our Father who art in heaven, hallowed be thy name.",
        "Thy kingdom come, thy will be done, on earth as it is in heaven.",
        "Give us this day our daily bread.",
    )
    assert service.shown == ["Matt.6.9", "Matt.6.10", "Matt.6.11"]
