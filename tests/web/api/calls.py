"""What the tests of the API share."""

API = "/api/v1"


def refusal(response, status):
    assert response.status_code == status, response.text
    return response.json()["detail"]
