"""`erpclean trigger`: asks a running `serve` for a run, and may wait for its end."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

lazy from prefect import get_client
lazy from prefect.client.orchestration import SyncPrefectClient
lazy from prefect.client.schemas.filters import ArtifactFilter

from erpclean.orchestration.outcomes import FIGURES
from erpclean.orchestration.prefect_setup import FLOW_NAME, connected, server_errors
from erpclean.orchestration.service import Access, Service
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, Text

words = Catalogue(__file__)

_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Triggered:
    id: UUID
    name: str
    # These two are known once it has ended.
    headline: str = ""
    summary: Mapping[str, Any] | None = None


def trigger(path: Path, parameters: Mapping[str, Any], wait: bool) -> Triggered:
    """If it waits, a run that fails is an error here too."""
    service = Service(path)
    with connected(_ready(service)), server_errors(), get_client(sync_client=True) as client:
        deployment = client.read_deployment_by_name(f"{FLOW_NAME}/{service.name}")
        run = client.create_flow_run_from_deployment(deployment.id, parameters=dict(parameters))
        if not wait:
            return Triggered(run.id, run.name)
        headline = _await_end(client, run.id, service)
        return Triggered(run.id, run.name, headline, _figures(client, run.id))


def _ready(service: Service) -> Access:
    """A `serve` that is still starting is waited for."""
    while (access := service.access()) is None:
        if not service.running:
            raise ErpcleanError(words("not-serving", file=service.file))
        time.sleep(_POLL_SECONDS)
    return access


def _await_end(client: SyncPrefectClient, run: UUID, service: Service) -> str:
    while service.running:
        state = client.read_flow_run(run).state
        if state and state.is_final():
            message = state.message or ""
            if state.is_completed():
                return message
            if state.is_failed():
                raise ErpcleanError(Text(message, message))
            raise ErpcleanError(words("run-ended", state=state.name, reason=message))
        time.sleep(_POLL_SECONDS)
    raise ErpcleanError(words("serve-ended"))


def _figures(client: SyncPrefectClient, run: UUID) -> Mapping[str, Any]:
    wanted = {"key": {"any_": [FIGURES]}, "flow_run_id": {"any_": [run]}}
    found = client.read_artifacts(artifact_filter=ArtifactFilter.model_validate(wanted))
    if not found:
        raise ErpcleanError(words("no-figures"))
    return dict(json.loads(str(found[0].data)))
