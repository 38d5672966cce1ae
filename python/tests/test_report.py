"""A report's attributes, renderings and stored forms."""

import json
import pickle
from html.parser import HTMLParser
from typing import get_type_hints

import pytest
from support import CORPUS, FIXTURES, MISSING_MODULE, ROOT, binary

import tensordiag
from tensordiag import Report, diagnose, diagnose_file

POST = CORPUS / "forum/pt-libdevice.txt"


def test_attributes_are_typed_and_read_only():
    report = diagnose_file(POST)
    finding = report.findings[0]
    assert (report.outcome, finding.diagnosis.code, finding.rank) == ("failed", "libdevice-not-found", None)
    assert len(finding.diagnosis.facts["searched"]) == 8
    assert report.environment.gpus[0].compute_capability == "8.6"
    assert isinstance(finding.evidence[0], tensordiag.Evidence)
    assert finding.remedies[0].needs_root is False
    for name in ["outcome", "misspelt"]:
        with pytest.raises(AttributeError):
            setattr(report, name, "clean")
    report.to_dict()["findings"].clear()
    finding.diagnosis.facts["searched"].clear()
    assert report == diagnose_file(POST)


def test_every_field_of_the_schema_is_an_attribute():
    schema = json.loads((ROOT / "docs/report.schema.json").read_text(encoding="utf-8"))
    objects = {"Report": schema, **{name: part for name, part in schema["$defs"].items() if "properties" in part}}
    # This one stands only among the facts of a diagnosis.
    del objects["GpuStatus"]
    assert len(objects) >= 10
    for name, part in objects.items():
        annotated = get_type_hints(getattr(tensordiag, "InputWarning" if name == "Warning" else name))
        assert set(annotated) - {"_data"} == set(part["properties"]), name


def test_renderings_are_those_of_the_binary():
    report = diagnose_file(POST)
    assert f"{report}\n" == report.to_text() == binary(POST)
    assert report.to_text(color=True, verbose=True) == binary("--color=always", "--verbose", POST)
    assert report.to_text(width=50) != report.to_text()
    assert report.to_markdown() == binary("--format=markdown", POST)
    assert report.redacted() == Report.from_json(binary("--format=json", "--redact", POST)) != report
    assert "libdevice-not-found" in repr(report)
    assert repr(diagnose(MISSING_MODULE).findings[0].diagnosis) == "Diagnosis(code='module-missing', module='cv2')"


def test_every_report_pickles_and_loads_back():
    for report in map(diagnose_file, FIXTURES):
        assert len({report, pickle.loads(pickle.dumps(report)), Report.from_dict(report.to_dict())}) == 1


def test_a_stored_pickle_opens():
    stored = b"ctensordiag\nDiagnosis\n((dVcode\nVmodule-missing\nsVmodule\nVcv2\nstR."
    diagnosis = diagnose(MISSING_MODULE).findings[0].diagnosis
    assert pickle.loads(stored) == diagnosis
    assert pickle.dumps(diagnosis, protocol=0).startswith(b"ctensordiag\nDiagnosis\n")


def test_what_a_later_release_adds_survives():
    data = diagnose(MISSING_MODULE).to_dict()
    data["cost"] = {"gpu_hours": 3}
    data["findings"][0]["diagnosis"] = {"code": "cosmic-ray", "bit": 7}
    report = pickle.loads(pickle.dumps(Report.from_dict(data)))
    assert report.to_dict() == data
    assert report.findings[0].diagnosis.facts == {"bit": 7}
    assert "cosmic-ray" in str(report)


@pytest.mark.parametrize("text", ["", "{}", "[]", "null", '{"schema": "one"}'])
def test_other_json_is_no_report(text):
    with pytest.raises(ValueError):
        Report.from_json(text)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add((tag, *(name for name, _ in attributes)))

    def handle_data(self, data):
        self.text += data


def test_log_text_stays_text_in_a_notebook():
    markup = '</pre><img src=x onerror="alert(1)"> $x$'
    data = diagnose(MISSING_MODULE).to_dict()
    data["findings"][0]["summary"] = data["findings"][0]["evidence"][0]["text"] = markup
    data["source"] = "\x1b[31m<b>&amp;\x1b[0m"
    report = Report.from_dict(data)
    page = Page(report._repr_html_())
    assert page.tags == {("pre", "class", "style"), ("span", "style")}
    assert page.text == str(report)
    assert markup in page.text
