"""Which candidates the source proposes needs no model; which of them win does."""

import pytest

from asrfix.formats.term_lists import parse_terms
from asrfix.lang.en.transliteration import character_sound, consonants, english_sounds
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.sources.base import Segment
from asrfix.sources.latin_terms import LatinTerms
from asrfix.sources.utterance import Utterance
from asrfix.text.windows import windows


def proposed(text, *terms):
    """Each proposal, as the written tokens and the term."""
    source = LatinTerms(list(parse_terms(terms)), Lexicon.from_counts({"我们": 1}))
    utterance = Utterance.of(text)
    segment = Segment(utterance, next(windows(len(utterance.view.tokens))))
    found = list(source.propose(segment, {}))
    assert all(source.features(segment, candidate) for candidate in found)
    spellings = (candidate.spelling for candidate in found)
    return {(" ".join(segment.line[span.start : span.end]), term) for span, term in spellings}


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ("flask", "Flask"),
        ("sequel", "SQL"),
        ("Geoffrey", "Jeffrey"),
        ("grafanna", "Grafana"),
        ("elastic search", "Elasticsearch"),
        ("g p u", "GPU"),
        ("visualstudio", "Visual Studio"),
        ("node js", "Node.js"),
        ("卡 桑 德 拉", "Cassandra"),
    ],
)
@pytest.mark.parametrize("line", ["我们用{}来做", "we tried {} there"])
def test_a_term_is_proposed_over_just_its_mishearing(line, written, term):
    assert (written, term) in proposed(line.format(written), term)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("open ReactDOM first", "React"),
        ("two dockers were there", "Docker"),
        ("we use Python3 now", "Python2"),
        ("she takes prednisone daily", "prednisolone"),
        ("he flew to Austria", "Australia"),
        ("Kathy and Cathy came", "Cathy"),
        ("WE USE FLASK HERE", "Flask"),
        ("we use Flask here", "Flask"),
        ("it is on a Flask", "Flask"),
    ],
)
def test_other_words_are_not_even_proposed(text, term):
    assert proposed(text, term) == set()


def test_a_short_term_gives_way_to_a_longer_one():
    found = proposed("we use visual studio daily", "Visual", "Studio", "Visual Studio")
    assert found == {("visual studio", "Visual Studio")}


@pytest.mark.parametrize(
    ("han", "word"), [("詹金斯", "jenkins"), ("斯卡拉", "scala"), ("哈杜普", "hadoop")]
)
def test_a_transliteration_keeps_its_words_consonants(han, word):
    heard = consonants("".join(map(character_sound, han)))
    assert heard in map(consonants, english_sounds(word))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("这个服务是用flask写的", "这个服务是用Flask写的"),
        ("监控面板放在grafanna里面", "监控面板放在Grafana里面"),
        ("日志都存进elastic search了", "日志都存进Elasticsearch了"),
        ("数据放在卡桑德拉里面", "数据放在Cassandra里面"),
        ("we keep the charts in grafanna now", "we keep the charts in Grafana now"),
        ("she drank from a flask of tea", "she drank from a flask of tea"),
        ("je voudrais voir le grafanna demain matin", "je voudrais voir le grafanna demain matin"),
    ],
)
def test_the_shipped_model_writes_terms_in_either_language(corrector, written, meant):
    terms = ["Flask", "Grafana", "Elasticsearch", "Cassandra"]
    assert corrector.correct(written, terms).text == meant
