import pytest

import exactsel as xs
from tests.verification.claims_in_toml import WORKED, finding, toml

TEXT = """[problem]
rows = 20
models = '''
| model | rss |
|---|---|
| none | 100 |
| Größe | 57.904 |
'''

[[claim]]
what = "rss"
printed = 57.90

[[claim]]
table = '''
| model | r2 |
|---|---|
| none | 0 |
| Größe | 42.0% |
'''
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_and_digits_survive_any_editor(tmp_path, encoding, newline):
    (tmp_path / "a.toml").write_text(TEXT, encoding, newline=newline)
    found = [(one.line, one.printed, one.verdict) for one in xs.verify(tmp_path / "a.toml").findings]
    assert found == [(12, "57.90", "rounded"), (18, "0", "exact"), (19, "42.0%", "wrong")]


def test_a_report_is_true_only_if_every_claim_holds():
    assert not xs.verify(text=TEXT) and xs.verify(text=TEXT.replace("42.0", "42.1"))


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"what": "rss", "modle": "x1", "printed": 1}, "Did you mean 'model'"),
        ({"what": "adjr", "printed": 1}, "Did you mean 'adj_r2'"),
        ({"what": "rss", "model": ["x11"], "printed": 1}, "Did you mean 'x1'"),
        ({"what": "rss", "method": "foward", "printed": 1}, "Did you mean 'forward'"),
        ({"what": "inner", "columns": ["x11", "y"], "printed": 1}, "Did you mean 'x1'"),
        ({"what": "rss", "criterion": "bci", "printed": 1}, "unknown criterion"),
        ({"what": "rss"}, "needs the key printed"),
        ({"what": "coef", "printed": 1}, "needs the key term"),
        ({"what": "coef", "model": "x1", "term": "x2", "printed": 1}, "not in the model"),
        ({"what": "rss", "term": "x1", "printed": 1}, "does not go with"),
        ({"what": "rss", "model": "x1", "method": "forward", "printed": 1}, "not both"),
        ({"what": "selected", "method": "backward", "enter": "0.1", "printed": []}, "goes with the method"),
        ({"what": "selected", "method": "forward", "enter": 4, "printed": []}, "over 1"),
        ({"what": "aic", "criterion": "aic:step", "printed": 1}, "no effect"),
        ({"what": "aic", "method": "lasso", "printed": 1}, "coefficient path"),
        ({"what": "better", "models": ["x1", "x2"], "printed": "x3"}, "one of models"),
        ({"what": "rss", "printed": ["x1"]}, "expected a number"),
        ({"what": "rss", "printed": "\frac{17}{2}"}, "single quotes"),
        ({"what": "rss", "model": "\text{x1}", "printed": 1}, "single quotes"),
        ({"what": "rss", "printed": "__import__('os').mkdir('made')"}, "is not a number"),
        ({"what": "rss", "printed": "9**9**9**9"}, "9"),
    ],
)
def test_a_faulty_claim_is_refused_with_its_line(claim, message):
    with pytest.raises(xs.InputError, match=f"line (1[6-9]|2[0-2]): .*{message}"):
        finding({key: WORKED[key] for key in ("table", "define", "predictors")}, **claim)


@pytest.mark.parametrize(
    ("text", "message"),
    [(toml(WORKED), "nothing to verify"), ("[[claim]]", "no .problem."), (toml(WORKED) + "[claim]\na=1", "double")],
)
def test_a_file_without_claims_does_not_pass(text, message):
    with pytest.raises(xs.InputError, match=message):
        xs.verify(text=text)


@pytest.mark.parametrize("path", [".env", "notes.txt", "../../secret.csv", "link.csv"])
def test_a_strangers_file_cannot_have_another_file_quoted(tmp_path, path):
    folder = tmp_path / "a/b"
    folder.mkdir(parents=True)
    for name in (".env", "notes.txt"):
        (folder / name).write_text("token,hunter2\nkey,hunter2\n")
    (tmp_path / "secret.csv").write_text("hunter2,y\n1,2\n2,5\n")
    (folder / "link.csv").symlink_to(tmp_path / "secret.csv")
    (folder / "c.toml").write_text(toml({"data": path}, {"what": "rss", "model": "x", "printed": 1}))
    with pytest.raises(xs.InputError) as refusal:
        xs.verify(folder / "c.toml")
    assert "hunter2" not in str(refusal.value)
