import base64
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from farvox.evaluation import evaluate

AWKWARD = ["=1+1", "<b>", "a_b & 5%", "远场", "$x$", "a|b", "</pre><script>"]


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text.strip())


def test_a_study_without_tables_or_figures_gets_a_self_contained_page(small):
    source = small.page()
    parsed = Parsed(source)

    shown = re.findall(r'<figure id="(.*?)"', source)
    assert shown == ["table-results", "table-stages", "figure-det", "figure-training"]
    images = [address for address in parsed.addresses if not address.startswith(("#", "data:,"))]
    picture = base64.b64encode(Path("results/small/figures/det.png").read_bytes()).decode()
    assert images == [f"data:image/png;base64,{picture}"] * 2
    assert all(f'id="{address[1:]}"' in source for address in parsed.addresses if address.startswith("#"))


def test_the_headline_is_the_lowest_eer_of_each_labelled_list(small):
    [card] = re.findall(r'<div class="card">(.*?)</div>', small.page(), re.DOTALL)

    eer = min(evaluate(scores, small.is_target).eer for scores in small.scores.values())
    assert {"Dev", f"{100 * eer:.2f}", "B, PLDA"} <= set(Parsed(card).texts)


def test_generated_voices_are_declared_unasked(small):
    corpora = small.config()["corpora"] | {"made": {"voices": {"speakers": 2, "utterances": 2}}}

    assert "Generated voices." in Parsed(small.page(corpora=corpora)).texts
    assert "Generated voices." not in Parsed(small.page()).texts


def test_a_login_in_an_address_is_not_passed_on(small):
    corpora = {"rooms": {"catalogue": "musan", "mirror": "http://me:pass-word@127.0.0.1/files"}}
    source = small.page(corpora=small.config()["corpora"] | corpora)

    assert "http://127.0.0.1/files" in source
    assert "pass-word" not in source


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(small, text):
    sections = small.config(title=text, description=text, tables={"one": {"caption": text, "results": {}}})
    sections["systems"]["a"]["label"] = sections["trials"]["dev"]["label"] = text
    parsed = Parsed(small.page(**sections))

    assert parsed.texts.count(text) >= 7
    assert not {"b", "script"} & set(parsed.tags)
