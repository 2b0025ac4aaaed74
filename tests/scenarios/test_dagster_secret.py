"""The `forget` job's secret. The runs execute in this process, and are taken for ones that a web server launched."""

import dagster as dg

from footfall.defs import forget
from footfall.defs.assemble import build_definitions


def forgetting(contact, secret, **more):
    return {"ops": {"erase": {"config": {"forget_contact_ids": [contact], "secret": secret, **more}}}}


def test_a_secret_opens_one_request_once(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(forget, "is_launched_by_a_server", lambda _: True)
    shop.ingest("contacts", "contact_id\nann\nbob\n")
    job = build_definitions(shop.root).resolve_job_def("forget")
    file = shop.root / "state/forget.secret"
    assert file.stat().st_mode & 0o777 == 0o600

    with dg.instance_for_test(temp_dir=str(tmp_path)) as instance:

        def is_refused(config):
            result = job.execute_in_process(config, instance=instance, raise_on_error=False)
            return not result.success and str(file) in result.failure_data_for_node("erase").error.message

        def delete_runs():
            for run in instance.get_runs():
                instance.delete_run(run.run_id)

        secret = file.read_text()
        assert is_refused(forgetting("ann", ""))
        assert is_refused(forgetting("ann", "gëssed"))
        assert file.read_text() == secret
        assert secret.strip() not in dg.serialize_value(job.get_job_snapshot())

        # Read from a run that never began, which is then deleted or not.
        instance.create_run_for_job(job, run_config=forgetting("ann", secret))
        assert is_refused(forgetting("ann", secret))
        secret = file.read_text()
        instance.create_run_for_job(job, run_config=forgetting("ann", secret))
        for changed in (forgetting("bob", secret), forgetting("ann", secret, with_orders=True)):
            delete_runs()
            assert is_refused(changed)

        file.chmod(0o644)
        assert is_refused(forgetting("ann", file.read_text()))
        assert file.stat().st_mode & 0o777 == 0o600
        assert "erasure" not in shop("status").text
        assert shop.collected("contacts", "contact_id") == [("ann",), ("bob",)]

        secret = file.read_text()
        elsewhere = {"resources": {"workspace": {"config": {"root": str(tmp_path / "elsewhere")}}}}
        assert job.execute_in_process(forgetting("ann", secret) | elsewhere, instance=instance).success
        assert not (tmp_path / "elsewhere").exists()
        for contact in ("ann", "bob"):
            delete_runs()
            assert is_refused(forgetting(contact, secret))
        assert shop.collected("contacts", "contact_id") == [("bob",)]
