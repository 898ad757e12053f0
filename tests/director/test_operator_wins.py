from tests.support.service import Service

SHEPHERD = "The Lord is my shepherd, I shall not want."
PASTURES = "He maketh me to lie down in green pastures, he leadeth me beside the still waters."


def test_a_quotation_does_not_replace_a_fresh_pick_but_a_reference_does(service):
    service.press("goto", "John 10:11")
    service.say(SHEPHERD)
    assert (service.live, service.queue) == ("John.10.11", ["Ps.23.1"])
    service.say("Turn to Luke 15:4.")
    assert service.live == "Luke.15.4"


def test_reading_goes_on_from_the_operators_pick(service):
    service.press("goto", "Psalm 23:1")
    service.say(SHEPHERD, PASTURES)
    assert service.shown == ["Ps.23.1", "Ps.23.2"]


def test_a_reader_does_not_pull_back_an_operator_who_turned_early(service):
    service.say("Psalm 23:1.")
    service.press("next_verse")
    service.say(SHEPHERD)
    assert service.shown == ["Ps.23.1", "Ps.23.2"]


def test_an_undone_verse_does_not_bounce_back(service):
    service.say("John 3:16.", "Psalm 23:1.")
    service.press("undo")
    service.say("Psalm 23:1.", SHEPHERD)
    assert service.live == "John.3.16"
    service.wait(30)
    service.say("Psalm 23:1.")
    assert service.live == "Ps.23.1"


def test_after_clear_following_waits_for_a_reference(service):
    service.say("Psalm 23:1.")
    service.press("clear")
    service.say(SHEPHERD, PASTURES)
    assert service.live is None
    service.say("Verse four.")
    assert service.live == "Ps.23.4"


def test_undo_brings_back_a_cleared_verse(service):
    for name, value in (("goto", "John 3:16"), ("clear", None), ("undo", None)):
        service.press(name, value)
    assert service.live == "John.3.16"


def test_hold_freezes_the_screen_against_speech_and_time(service):
    service.say("John 3:16.")
    service.press("hold")
    service.say("Romans 5:8.", "The NHEB says more.")
    assert service.queue == ["Rom.5.8"]
    service.wait(200)
    assert (service.shown, service.queue) == (["John.3.16"], [])
    service.press("next_verse")
    assert service.live == "John.3.17"


def test_a_verse_leaves_a_minute_after_its_last_use(service):
    service.say("Psalm 23:1.")
    service.wait(40)
    service.say(SHEPHERD)
    service.wait(55)
    assert service.live == "Ps.23.1"
    service.wait(6)
    assert service.live is None


def test_a_restraint_lets_speech_only_suggest(service):
    service.pipeline.restrain("obs", "the Worship scene is live", service.t)
    service.say("John 3:16.")
    assert (service.live, service.queue) == (None, ["John.3.16"])
    service.pipeline.restrain("obs", None, service.t)
    service.say("Romans 5:8.")
    assert service.live == "Rom.5.8"


def test_the_threshold_trades_verses_for_caution(library, concordance):
    def shown(threshold):
        service = Service(library, concordance, {"threshold": threshold})
        service.say("It is good to pray for one another.", "Turn to Romans 8.", "Take your time to find it.")
        service.say("Now look at John 3:16.")
        return service.shown

    assert shown(0.5) == ["Jas.5.16", "Rom.8.1", "John.3.16"]
    assert shown(0.8) == ["Rom.8.1", "John.3.16"]
    assert shown(0.95) == ["John.3.16"]


def test_a_dismissed_reference_does_not_become_the_open_passage(service):
    service.press("goto", "John 3:16")
    service.press("mode", "assist")
    service.say("Romans 8:28.")
    service.press("dismiss")
    service.press("mode", "auto")
    service.say("Look at verse 17.")
    assert service.live == "John.3.17"


def test_undo_to_an_empty_screen_reopens_the_passage_before(service):
    service.say("Romans 8:28.")
    service.wait(70)
    service.say("John 3:16.")
    service.press("undo")
    service.say("Look at verse 30.")
    assert service.live == "Rom.8.30"


def test_an_unfinished_reference_does_not_outlast_a_press(service):
    service.say("Turn to Romans 8")
    service.press("goto", "John 3:16")
    service.wait(10)
    assert service.shown == ["John.3.16"]


def test_words_do_not_join_across_a_time_of_not_listening(service):
    service.say("John chapter three verse")
    service.press("listen", "off")
    service.press("listen", "on")
    service.say("twelve men went out.")
    assert "John.3.12" not in service.shown


def test_a_strategy_that_is_switched_off_does_not_move_the_passage(library, concordance):
    service = Service(library, concordance, {"quotation": False})
    service.say("Romans 8:28.", SHEPHERD, "Next verse.")
    assert service.shown == ["Rom.8.28", "Rom.8.29"]


def test_talk_of_a_translation_does_not_undo_the_operators_choice(service):
    service.press("translation", "NHEB")
    service.say("I grew up in the King James church.")
    assert service.state.translation == "NHEB"
    service.say("can we have that in the king james")
    assert service.state.translation == "KJV"
