from sitesift.model.options import FetchOptions


def test_every_fetch_option_has_a_control(client, site):
    watch = client.post("/api/v1/watches", json={"url": site.url(), "options": {"insecure": True}}).json()
    form = client.get(f"/watches/{watch['id']}/edit").text
    assert [name for name in vars(FetchOptions()) if f'name="{name}"' not in form] == []
    assert 'name="insecure" checked' in form
