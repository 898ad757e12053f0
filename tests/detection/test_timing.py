"""When a reference acts: as soon as it cannot change, and no sooner."""


def test_a_verse_shows_the_moment_its_number_cannot_go_on(service):
    service.hear(tentative="turn to")
    service.hear("turn to Habakkuk chapter three, verse sixteen")
    assert service.live == "Hab.3.16"


def test_twenty_waits_to_become_twenty_eight(service):
    service.hear("Romans eight verse twenty")
    service.hear(tentative="eight")
    service.wait(0.8)
    assert service.shown == []
    service.hear("eight")
    assert service.shown == ["Rom.8.28"]


def test_twenty_shows_once_other_words_follow(service):
    service.hear("Romans eight verse twenty", tentative="tells us")
    assert service.live == "Rom.8.20"


def test_twenty_shows_after_a_silence(service):
    service.hear("Romans eight verse twenty", pause=True)
    service.wait(1.5)
    assert service.live == "Rom.8.20"


def test_unsettled_words_never_act(service):
    service.hear("turn to", tentative="John three sixteen and")
    service.wait(10)
    assert service.shown == service.queue == []


def test_a_chapter_shows_two_seconds_after_its_sentence(service):
    service.hear("Turn with me to Romans 8.", pause=True)
    service.wait(1.8)
    assert service.live is None
    service.wait(0.5)
    assert service.live == "Rom.8.1"


def test_a_chapter_waits_while_recognition_is_behind(service):
    service.hear("Turn with me to Romans 8.", pause=True)
    service.wait(6, backlog_s=3)
    service.hear("Verse 28.", pause=True)
    service.wait(5)
    assert service.shown == ["Rom.8.28"]


def test_a_waiting_chapter_yields_to_the_operator(service):
    service.say("Turn with me to Romans 8.")
    service.press("goto", "John 3:16")
    service.wait(5)
    assert service.shown == ["John.3.16"]


def test_glued_digits_with_two_readings_are_offered_until_the_words_decide(service):
    service.say("Look at Genesis 126.")
    assert (service.live, sorted(service.queue)) == (None, ["Gen.1.26", "Gen.12.6"])
    service.say("And God said, let us make man")
    assert service.shown == ["Gen.1.26"]


def test_the_second_of_two_references_lets_the_first_be_read(service):
    service.hear("Compare John 3:16 and Romans 5:8.", pause=True)
    assert (service.live, service.queue) == ("John.3.16", ["Rom.5.8"])
    service.wait(2.5)
    assert service.shown == ["John.3.16", "Rom.5.8"]


def test_an_open_reference_asks_recognition_to_hurry(service):
    service.hear("we had a lovely lunch")
    assert not service.pipeline.expectation().urgent
    service.hear("so turn to", tentative="Habakkuk")
    assert service.pipeline.expectation().urgent


def test_a_misheard_name_is_explained_with_terras_scores(service):
    service.say("Turn to Malakai 3:10.")
    assert "Terra extended 0." in service.detections[0].why


def test_a_reference_corrected_in_the_same_breath_never_shows(service):
    service.say("You will find it in Romans 8:31, excuse me, 8:13, where he says it plainly.")
    assert service.shown == ["Rom.8.13"]


def test_a_reference_shows_after_all_when_no_correction_follows(service):
    service.say("Look at Romans 8:31, sorry, I have a frog in my throat this morning.")
    assert service.shown == ["Rom.8.31"]


def test_one_may_be_the_only_chapter_of_a_book_and_not_its_first_verse(service):
    service.hear("turn to Third John one", tentative="first")
    service.hear("verse thirteen", tentative="where")
    assert service.shown == ["3John.1.13"]


def test_a_command_said_again_and_again_is_no_song(service):
    service.say("John 3:1.", *["Next verse."] * 20)
    assert service.live == "John.3.21"


def test_a_breath_does_not_make_a_command_of_a_sentences_end(service):
    service.say("Turn to Exodus 14:13.", "But you can never", "go back.", "Next,", "we pray.")
    assert service.shown == ["Exod.14.13"]


def test_an_endless_list_of_numbers_ends_its_reference(service):
    service.hear("John 3:16, " + "and 17, " * 60 + "and that is all I have to say")
    assert not service.pipeline.expectation().urgent
    assert service.shown == ["John.3.16"]
