import struct

import pytest

from tests.support import bibles
from tests.support.bibles import verses_of
from versecue.engine.bible.importing import read_bibles
from versecue.engine.problems import Problem


def texts(imported):
    return {str(ref): text for ref, text in imported.translation.verses()}


@pytest.fixture(scope="module")
def sample(library):
    return verses_of(library.get("NHEB"), "Jonah", "Jude")


@pytest.mark.parametrize("format", bibles.WRITERS)
def test_each_format_is_known_by_its_content_plain_or_zipped(format, sample, read, tmp_path):
    source = bibles.WRITERS[format](sample, tmp_path / "no extension")
    for path in source, bibles.zipped(source, tmp_path / "packed"):
        imported = read(path)
        assert (imported.format, imported.renumbered, imported.left_out) == (format, (), ())
        assert verses_of(imported.translation) == sample
        assert (imported.translation.language, imported.translation.rtl) == ("en", False)


def test_usfm_keeps_only_scripture(read):
    imported = read(r"""\id PSA 19-PSA.sfm Sample Parish Bible (SPB)
\rem Copyright © 2020 The Parish
\mt1 Psalms
\ip An introduction.
\c 3
\s1 A heading
\r (\ref 2 Samuel 15|2SA 15\ref*)
\d \v 1 A Psalm of David.
\q1 O \nd Lord\nd*, how \w many|strong="H1"\w*\f + \fr 3:1 \ft Or \+w great\+w*\f* they are!
\q2 They rise.\x - \xo 3:1 \xt Ps 2:1\x*
\qa BETH
\q1 \v 2-3 \wj Two \+add in\+add* one.\wj* \qs Selah\qs*
\sp Friends
\q1 \v 4a \va 5\va* First half,
\s1 In the middle
\q1 \v 4b second~half. \rq Job 1:1\rq* \fig A hill|src="hill.png"\fig*
\c 4
\d For the choir.
\v 1 \zaln-s |x-strong="H1"\*\w Answer|x-occurrence="1"\w*\zaln-e\* me.
\v 2 \f + \ft Some omit this verse.\f*
\id ZEC
\c 12
\d \v 1 An oracle.
\p Thus says he.
\id TOB
\c 1
\p \v 1 The book of Tobit.
""")
    assert texts(imported) == {
        "Ps.3.1": "O LORD, how many they are! They rise.",
        "Ps.3.2": "Two in one. Selah",
        "Ps.3.3": "Two in one. Selah",
        "Ps.3.4": "First half, second\u00a0half.",
        "Ps.4.1": "Answer me.",
        "Zech.12.1": "An oracle. Thus says he.",
    }
    found = imported.translation
    assert (found.name, found.title) == ("SPB", "Sample Parish Bible")
    assert found.copyright == "Copyright © 2020 The Parish"
    assert "TOB" in imported.left_out[0]


def test_osis_keeps_only_scripture(read):
    imported = read("""<osis><osisText osisIDWork="Bible.SPB" xml:lang="spa"><header>
        <work><title>Biblia</title><rights>© La Parroquia</rights></work>
        <work><title>Strong</title><rights>Other</rights></work></header>
      <div type="book" osisID="Ps"><title>Salmos</title><chapter osisID="Ps.3">
        <verse osisID="Ps.3.1"><title type="psalm" canonical="true">De David.</title><l>Oh
          <divineName><w>Señor</w></divineName>,</l><l>cuántos<note>O <hi>qué</hi></note>son.</l></verse>
        <verse osisID="Ps.3.2 Ps.3.3">Dos <transChange>en</transChange> uno.</verse>
        <p><verse sID="a" osisID="Ps.3.4"/>Dijo: <q sID="q" marker="«"/>Ven</p><title>Título</title>
        <speaker>Ella</speaker><p>aquí<q eID="q" marker="»"/>.<verse eID="a"/>Fuera.</p>
      </chapter></div></osisText></osis>""")
    assert texts(imported) == {
        "Ps.3.1": "Oh SEÑOR, cuántos son.",
        "Ps.3.2": "Dos en uno.",
        "Ps.3.3": "Dos en uno.",
        "Ps.3.4": "Dijo: «Ven aquí».",
    }
    found = imported.translation
    assert (found.name, found.title, found.language, found.copyright) == (
        "SPB",
        "Biblia",
        "es",
        "© La Parroquia",
    )


def test_zefania_keeps_only_scripture_and_markup_in_it_stays_text(read):
    imported = read("""<XMLBIBLE>
      <INFORMATION><identifier>SPB</identifier><language>GER</language></INFORMATION>
      <BIBLEBOOK bnumber="43"><CHAPTER cnumber="3"><CAPTION vref="1">Titel</CAPTION>
        <VERS vnumber="1">¶ Es <STYLE css="x">war</STYLE><DIV><NOTE>oder</NOTE></DIV><BR/>ein{G444}
          Mensch.</VERS>
        <VERS vnumber="2">&lt;b&gt;Der&lt;/b&gt; k&amp;auml;me<XREF fscope="Joh 1"/>.</VERS>
        <VERS vnumber="x">Wohin?</VERS><VERS vnumber="99">Zu weit.</VERS>
      </CHAPTER></BIBLEBOOK></XMLBIBLE>""")
    assert texts(imported) == {"John.3.1": "Es war ein Mensch.", "John.3.2": "<b>Der</b> käme."}
    assert [note.partition(",")[0] for note in imported.left_out] == ["John 3:x", "John 3:99"]
    assert imported.translation.language == "de"


def test_opensong_has_bridges_and_goes_by_its_file_name(read):
    imported = read('<bible><b n="II Samuel"><c n="1"><v n="1" t="2">Both.</v></c></b></bible>', "NIV.xmm")
    assert (imported.translation.name, texts(imported)) == ("NIV", {"2Sam.1.1": "Both.", "2Sam.1.2": "Both."})


def test_books_named_in_another_language_are_known_by_their_shape(sample, read, tmp_path):
    imported = read(bibles.opensong(sample, tmp_path / "bible", book_tag='b n="Livre {b.number}"'))
    assert {key[0] for key in verses_of(imported.translation)} == {"Jonah"}
    assert "Livre 65" in imported.left_out[0]  # Jude and Philemon have one shape


def test_a_whole_testament_in_another_language_is_known_by_its_order(library, read, tmp_path):
    ends = {key: text for key, text in verses_of(library.get("KJV")).items() if key[2] == 1}
    testament = {key: text for key, text in ends.items() if bibles.BY_OSIS[key[0]].number >= 40}
    imported = read(bibles.opensong(testament, tmp_path / "bible", book_tag='b n="Livre {b.number}"'))
    assert verses_of(imported.translation) == testament


@pytest.mark.parametrize(
    "fragment",
    [
        '<title type="psalm">Title</title>The <divineName>Lord</divineName><note>x</note>is<l eID="1"/>good.',
        "<TS>Title<Ts>The LORD<WH3068><RF>x<Rf> <FI>is<Fi><CM>good.",
        '<div class="sechead">Title</div>The LORD<sync value="H1"/> is<br/>good.<note>x</note>',
    ],
    ids=["OSIS", "GBF", "ThML"],
)
def test_a_raw_sword_module_in_each_markup(fragment, read, tmp_path):
    module = bibles.sword({("Nah", 1, 7): fragment}, tmp_path / "sword", raw=True, markup=str)
    for source in module, module / "mods.d" / "spb.conf", module / "modules" / "spb":
        assert texts(read(source)) == {"Nah.1.7": "The LORD is good."}


def test_a_sword_module_packed_with_lzss(read, tmp_path):
    """The packed bytes are what SWORD's imp2vs makes of this verse."""
    verse = "In the beginning, in the beginning,      amen amen amen amen amen amen amen."
    packed = bytes.fromhex("ff496e207468652062ff6567696e6e696e67e72c2069effee9f2616d65396e160f23092e0a0a")
    module = bibles.sword({("Gen", 1, 1): verse}, tmp_path / "sword", "CompressType=LZSS\n")
    (module / "modules/spb/ot.bzs").write_bytes(struct.pack("<III", 0, len(packed), len(verse)))
    (module / "modules/spb/ot.bzz").write_bytes(packed)
    assert texts(read(module)) == {"Gen.1.1": " ".join(verse.split())}
    (module / "modules/spb/ot.bzz").write_bytes(packed[:-9])
    with pytest.raises(Problem, match="cut short"):
        read(module)


def test_in_a_sword_library_the_name_chooses_the_module(library, tmp_path):
    for name, text in ("One", "First."), ("Two", "Second."):
        bibles.sword({("Gen", 1, 1): text}, tmp_path / name, f"Abbreviation={name}\n")
    kjv = library.get("KJV")
    assert [each.translation.name for each in read_bibles(tmp_path, kjv)] == ["One", "Two"]
    assert [texts(each) for each in read_bibles(tmp_path, kjv, "two")] == [{"Gen.1.1": "Second."}]
    with pytest.raises(Problem, match="One, Two"):
        read_bibles(tmp_path, kjv, "Three")


@pytest.mark.parametrize(
    ("title", "name", "language"),
    [
        ("Berean Standard Bible", "BSB", ""),
        ("English Standard Version", "ESV", "en"),
        ("English NIV", "NIV", "en"),
        ("Spanish Reina Valera NT 1858", "RV1858", "es"),
        ("World English Bible British Edition (WEBBE)", "WEBBE", "en"),
        ("和合本", "和合本", ""),
    ],
)
def test_the_name_is_the_usual_short_one(read, title, name, language):
    verse = '<book number="1"><chapter number="1"><verse number="1">Amen.</verse></chapter></book>'
    found = read(f'<bible translation="{title}">{verse}</bible>').translation
    assert (found.name, found.language) == (name, language)


def test_arabic_script_is_right_to_left(read, tmp_path):
    assert read(bibles.usfm({("John", 11, 35): "بكى يسوع."}, tmp_path / "usfm")).translation.rtl


def test_a_bundles_metadata_names_it(sample, read, tmp_path):
    folder = bibles.usx(sample, tmp_path / "bundle")
    (folder / "metadata.xml").write_text(
        "<DBLMetadata><identification><name>Our Bible</name><abbreviationLocal>OURS</abbreviationLocal>"
        "</identification><copyright><statement><p>(c) Us</p></statement></copyright></DBLMetadata>"
    )
    found = read(folder).translation
    assert (found.name, found.title, found.copyright) == ("OURS", "Our Bible", "(c) Us")


@pytest.mark.parametrize(
    ("stated", "encoding"),
    [
        *(("UTF-8", encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *(("ISO-8859-1", encoding) for encoding in ("cp1252", "utf-8")),
    ],
)
def test_a_file_is_read_however_it_was_saved(read, stated, encoding):
    verse = "Jesús lloró ’"
    xml = f'\r\n<?xml version="1.0" encoding="{stated}"?><bible><b n="John"><c n="11"><v n="35">{verse}</v>'
    usfm = f"\\id JHN\r\n\\ide {stated}\r\n\\c 11\r\n\\p\r\n\\v 35 {verse}\r\n"
    for text in f"{xml}</c></b></bible>", usfm:
        assert texts(read(text.encode(encoding))) == {"John.11.35": verse}


def test_usfm_typed_with_hard_spaces_or_none_loses_no_verse(read):
    imported = read("\\id JUD\n\\c 1\n\\p\u00a0\\v1 One. \\v\u00a02\u00a0Two. \\v 3\u00a0Three.\n")
    assert texts(imported) == {"Jude.1.1": "One.", "Jude.1.2": "Two.", "Jude.1.3": "Three."}


def test_hard_spaces_stay_unless_they_are_all_that_a_verse_has(read):
    imported = read("\\id JUD\n\\c 1\n\\p \\v 1 Paix à vous\u00a0!\n\\v 2 Mercy\u00a0to\u00a0you\u00a0all.\n")
    assert texts(imported) == {"Jude.1.1": "Paix à vous\u00a0!", "Jude.1.2": "Mercy to you all."}
