import pytest


@pytest.fixture
def people(site):
    return site("firms.csv")


def test_every_address_needs_the_token(people):
    token = people.guard.token
    for rule in people.client.application.url_map.iter_rules():
        for wrong in ("", f"/{token[:-1]}", f"/{token}x", "/é"):
            for method in rule.methods:
                response = people.client.open(rule.rule.replace(f"/{token}", wrong), method=method)
                assert response.status_code == 403
                assert token not in response.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8123", "Origin": "http://127.0.0.1:8123"}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "other.example:8123"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1:8123", "Origin": "http://127.0.0.1:8124"}, 403),
        ({"Host": "127.0.0.1:8123", "Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(people, headers, status):
    assert people.get("status", headers=headers).status_code == status


def test_the_browsers_ticket_works_once(people):
    first, second = (people.client.get(f"/{people.guard.ticket}") for _ in range(2))
    assert (first.location, second.status_code) == (f"/{people.guard.token}/", 403)


@pytest.mark.parametrize("path", ["static/..%2fapp.py", "export/../people.csv", "export/{here}/people.csv"])
def test_no_other_file_is_served(people, tmp_path, path):
    assert people.get(path.format(here=tmp_path), follow_redirects=True).status_code == 404


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("pairs", {"rows": "0 12", "answer": "no"}),
        ("pairs", {"rows": "0 -1", "answer": "no"}),
        ("pairs", {"rows": "3 3", "answer": "no"}),
        ("pairs", {"rows": "0 1", "answer": "yes 2"}),
        ("columns", {"column": "nobody", "kind": "phone"}),
        ("columns", {"column": "employer", "kind": "colour"}),
        ("export", {"export": "result", "format": "csv/../../x.csv"}),
        ("cluster", {"row": "0", "rows": "", "do": "accept"}),
    ],
)
def test_a_malformed_request_changes_nothing(people, tmp_path, path, data):
    assert people.post(path, **data).status_code == 400
    assert not (tmp_path / "review.csv").exists()
