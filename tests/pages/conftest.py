import pytest


@pytest.fixture(autouse=True)
def _no_search_for_components(monkeypatch):
    """Each new AppTest would search every installed package for components, of which the app uses none."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
