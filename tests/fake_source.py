"""Sources and proposers that follow a table, so that the pipeline runs without weights."""

from asrfix import Corrector
from asrfix.correct.assembly import Model
from asrfix.models.rescorer_weights import RescorerWeights, Weights
from asrfix.sources.base import Candidate, Source
from asrfix.text.spans import Proposal, Span
from asrfix.text.view import tokenise
from asrfix.text.windows import WINDOW


def places(line, wrong):
    return [i for i in range(len(line)) if list(line[i : i + len(wrong)]) == wrong]


class TableProposer:
    def __init__(self, table):
        self.table = [(tokenise(wrong), tokenise(right)) for wrong, right in table.items()]

    def propose(self, lines):
        assert all(0 < len(line) <= WINDOW for line in lines)
        return [
            [
                Proposal(i, i + len(wrong), right, 0.9)
                for wrong, right in self.table
                for i in places(line, wrong)
            ]
            for line in lines
        ]


class TableSource(Source):
    """`rows` hold what is written, what it becomes, its cheap log-odds and any costly ones."""

    def __init__(self, rows):
        self.rows, self.verified = rows, []

    def _found(self, line):
        return {
            Candidate.minimal(
                line, Span(i, i + len(tokenise(wrong))), tokenise(right), "model"
            ): odds
            for wrong, right, *odds in self.rows
            for i in places(line, tokenise(wrong))
        }

    def propose(self, segment, detected):
        return self._found(segment.line)

    def features(self, segment, candidate):
        return {"fake.bias": 1, "fake.odds": self._found(segment.line).get(candidate, [0])[0]}

    def costly_features(self, items):
        self.verified += ["".join(candidate.tokens) for _, candidate in items]
        return [{"fake.costly": self._found(s.line).get(c, [0])[-1]} for s, c in items]


def on_table(rows, min_confidence=0.5, none=-30.0, lang="zh", **weights):
    more = {name.replace("_", ".", 1): weight for name, weight in weights.items()}
    stages = {
        stage: Weights(candidate={feature: 1.0} | more, none={"fake.bias": none})
        for stage, feature in (("pruning", "fake.odds"), ("final", "fake.costly"))
    }
    model = Model([TableSource(rows)])
    return Corrector(
        model, min_confidence, lang, weights=RescorerWeights(**stages), min_suggestion=0.1
    )
