"""dagitty's text (Textor et al., 2016), for which Python has no parser."""

import re
from itertools import product

from blanketbench.core.drawn import Drawn, Stated, stated
from blanketbench.core.errors import InputError

OPENING = re.compile(r"\b(dag|pdag|mag|pag)\s*(\w+\s*)?\{")
MOST_DEPTH, MOST_EDGES = 20, 500_000
_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"\\]|\\.)*+")|(?P<arrow><->|<-@|@->|@-@|@--|--@|->|<-|--)"""
    r"""|(?P<name>(?:[\w.]|-(?![->@]))+)|(?P<comment>\#.*)|(?P<mark>[^\s;,()])"""
)


def parse_dagitty(text: str) -> Drawn:
    opening = OPENING.search(text)
    assert opening
    parser = _Parser(text, opening.end())
    nodes = parser.block(depth=0)
    return Drawn(parser.edges, nodes, parser.unmeasured)


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text, self.edges, self.unmeasured = text, list[Stated](), list[str]()
        self.tokens = (t for t in _TOKEN.finditer(text, start) if t.lastgroup != "comment")
        self.line, self.counted_to = 1, 0
        self._advance()

    def block(self, depth: int) -> list[str]:
        """The statements up to a closing brace. Returns the nodes that they name."""
        if depth > MOST_DEPTH:
            raise InputError(f"line {self.line}: braces lie more than {MOST_DEPTH} deep")
        nodes = []
        while self.token[0] != "}":
            left = self._nodes(depth)
            if self.token[0] == "=":  # a setting of the whole graph
                self._advance()
                self._name()
                continue
            nodes += left
            if {"latent", "unobserved"} & self._attributes():
                self.unmeasured += left
            while self.token.lastgroup == "arrow":
                arrow, place = self.token[0], f"line {self.line}"
                self._advance()
                right = self._nodes(depth)
                if len(self.edges) + len(left) * len(right) > MOST_EDGES:
                    raise InputError(f"it has more than {MOST_EDGES:,} edges")
                self.edges += [stated(a, arrow, b, place) for a, b in product(left, right)]
                self._attributes()
                nodes, left = nodes + right, right
        return list(dict.fromkeys(nodes))

    def _nodes(self, depth: int) -> list[str]:
        if self.token[0] != "{":
            return [self._name()]
        self._advance()
        nodes = self.block(depth + 1)
        self._advance()
        return nodes

    def _name(self) -> str:
        token = self.token
        if token.lastgroup not in ("name", "quoted"):
            raise InputError(f"line {self.line}: a name should stand where {token[0]!r} does")
        self._advance()
        return re.sub(r'\\(["\\])', r"\1", token[0][1:-1]) if token["quoted"] else token[0]

    def _attributes(self) -> set[str]:
        words: set[str] = set()
        if self.token[0] == "[":
            while self.token[0] != "]":
                words.add(self.token[0].lower())
                self._advance()
            self._advance()
        return words

    def _advance(self) -> None:
        token = next(self.tokens, None)
        if token is None:
            raise InputError("a brace or a bracket is never closed")
        self.line += self.text.count("\n", self.counted_to, token.start())
        self.token, self.counted_to = token, token.start()
