from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import onnx
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from versecue.engine.bible.library import Library
from versecue.engine.meaning.descriptions import gists, topics
from versecue.engine.meaning.embedder import Embedder
from versecue.engine.meaning.index import prepare_index
from versecue.engine.meaning.model import MINILM, QWEN3
from versecue.engine.meaning.settings import SemanticSettings
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.progress import silent

DEFAULT = SemanticSettings()
PARAPHRASE = "hand over your anxieties, since he looks after you"

# Fed as Qwen3's export is. A token's state is its row of the table, plus its position and the past's length.
DECODER = """
<ir_version: 8, opset_import: ["" : 17]>
decoder (int64[batch, length] input_ids, int64[batch, total] attention_mask,
         int64[batch, length] position_ids, float16[batch, 2, past, 4] past_key)
    => (float16[batch, 2, past, 4] present_key, float[batch, length, 4] last_hidden_state)
<float[4, 4] table = {1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1}, float[4] first = {1,0,0,0}, int64[1] axis = {2}>
{
    present_key = Identity(past_key)
    past_size = Size(past_key)
    masked = Mul(position_ids, attention_mask)
    positions = Add(masked, past_size)
    column = Unsqueeze(positions, axis)
    real = Cast<to = 1>(column)
    shift = Mul(real, first)
    rows = Gather(table, input_ids)
    last_hidden_state = Add(rows, shift)
}
"""


@pytest.fixture
def decoder(tmp_path):
    (tmp_path / "model/onnx").mkdir(parents=True)
    onnx.save(onnx.parser.parse_model(DECODER), tmp_path / "model" / QWEN3.file)
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "Jesus": 1, "wept": 2, QWEN3.end_token: 3}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "model/tokenizer.json"))
    return tmp_path / "model"


@pytest.fixture
def embedded(monkeypatch):
    """The verses that have gone through the model."""
    texts, embed = [], Embedder.verse
    descriptions = {each.text for each in (*gists(), *topics())}

    def verse(self, text):
        if text not in descriptions:
            texts.append(text)
        return embed(self, text)

    monkeypatch.setattr(Embedder, "verse", verse)
    return texts


def test_a_paraphrase_finds_its_verse_with_the_true_cosine(small_library, tmp_path):
    library = small_library()
    near = prepare_index(DEFAULT, library, tmp_path).likeness(PARAPHRASE, 8).verses
    assert str(near[0][0]) == "1Pet.5.7"
    assert len(near) == 5
    embedder = Embedder.load(MINILM, silent)
    exact = [
        embedder.query(PARAPHRASE) @ embedder.verse(library.translations[0].text(ref)) for ref, _ in near
    ]
    assert [cosine for _, cosine in near] == pytest.approx(sorted(exact, reverse=True), abs=0.003)


def test_an_interrupted_build_goes_on_where_it_stopped(small_library, tmp_path, embedded):
    library = small_library({f"Ps.119.{verse}": f"Verse {verse}." for verse in range(1, 41)})

    def interrupt(what, done, total):
        assert (done, total) == (32, 45)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare_index(DEFAULT, library, tmp_path, interrupt)
    prepare_index(DEFAULT, library, tmp_path)
    assert len(embedded) == len(set(embedded)) == 45


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-999], lambda data: data[:40] + b"\x7f" * 900 + data[940:]],
    ids=["emptied", "cut", "overwritten"],
)
@pytest.mark.parametrize("folder", ["meaning", "meaning/descriptions"])
def test_a_damaged_index_is_mended(small_library, tmp_path, folder, damage):
    prepare_index(DEFAULT, small_library(), tmp_path)
    (path,) = (tmp_path / folder).glob("*.vectors")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    prepare_index(DEFAULT, small_library(), tmp_path)
    assert path.read_bytes() == whole


def test_changed_text_is_embedded_again_and_an_import_costs_nothing(small_library, tmp_path, embedded):
    old = prepare_index(DEFAULT, small_library(), tmp_path)
    embedded.clear()
    (edition,) = small_library({"John.11.35": "A camel is in the tent."}).translations
    new = prepare_index(DEFAULT, Library((edition, edition)), tmp_path)
    assert (
        new.likeness("A camel is in the tent.", 1).verses[0][1]
        > 0.99
        > old.likeness("A camel is in the tent.", 1).verses[0][1]
    )
    (imported,) = small_library({"Gen.1.1": "Au commencement"}).translations
    prepare_index(DEFAULT, Library((edition, edition, imported)), tmp_path)
    assert embedded == ["A camel is in the tent."]


def test_another_pooling_has_an_index_of_its_own(small_library, tmp_path, embedded):
    prepare_index(DEFAULT, small_library(), tmp_path)
    prepare_index(SemanticSettings(pooling="last"), small_library(), tmp_path)
    assert len(embedded) == 10


def test_builders_at_once_agree(small_library, tmp_path):
    library = small_library()
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: prepare_index(DEFAULT, library, tmp_path), range(2))
    assert first.likeness(PARAPHRASE, 5).verses == second.likeness(PARAPHRASE, 5).verses
    assert len(first.likeness(PARAPHRASE, 5).verses) == 5


def test_a_decoder_is_fed_what_it_declares_and_read_at_its_end_token(decoder):
    embedder = Embedder.load(replace(QWEN3, source=str(decoder)), silent)
    assert embedder.verse("Jesus wept") == pytest.approx(np.array([2, 0, 0, 1]) / 5**0.5)
    assert embedder.query("Jesus wept")[0] > embedder.verse("Jesus wept")[0]  # after its instruction


def test_a_model_in_a_folder_is_pooled_by_the_mean(decoder):
    model = SemanticSettings(model=str(decoder), file=QWEN3.file).chosen_model()
    assert Embedder.load(model, silent).verse("Jesus wept") == pytest.approx(np.array([1, 1, 1, 0]) / 3**0.5)


def test_a_model_that_finds_everything_alike_is_put_on_the_usual_scale(small_library, decoder, tmp_path):
    settings = SemanticSettings(model=str(decoder), file=QWEN3.file)
    index = prepare_index(settings, small_library(), tmp_path)
    cosines = [cosine for _, cosine in index.likeness("Jesus wept.", 5).verses]
    assert cosines[0] == pytest.approx(1, abs=0.01)
    assert cosines[1] < 0.5


def test_a_preset_is_known_by_its_name_or_its_id():
    assert SemanticSettings(model="Qwen3").chosen_model() == QWEN3
    assert SemanticSettings(model=QWEN3.source).chosen_model() == QWEN3


def test_a_broken_model_and_an_unwritable_cache_are_explained(small_library, decoder, tmp_path):
    with pytest.raises(Misconfigured, match=r"semantic\.file"):
        prepare_index(SemanticSettings(model=str(decoder)), small_library(), tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="could not be saved"):
        prepare_index(DEFAULT, small_library(), tmp_path / "file")
