def test_how_long_history_is_kept_is_set_and_taken_off(client, service):
    client.post("/settings/retention", data={"days": " 90 ", "versions": ""})
    assert service.maintenance.retention().days == 90
    client.post("/settings/retention", data={})
    assert service.maintenance.retention() is None
