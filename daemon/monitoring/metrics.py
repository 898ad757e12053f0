"""/metrics, for Prometheus."""

from collections.abc import Iterator
from typing import get_args, get_type_hints

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from versecue.daemon.hub import Hub, Witness
from versecue.engine.commands import Command
from versecue.engine.events import Detection, Event, Live
from versecue.engine.speech.heard import Heard
from versecue.engine.state import Strategy
from versecue.integrations.link import Health

SPEECH_BUCKETS_S = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
DETECTION_BUCKETS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1)
HEALTH_STATES = get_args(get_type_hints(Health)["state"])


class Metrics(Witness, Collector):
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._registry = registry = CollectorRegistry()
        self._speech_delay = Histogram(
            "versecue_speech_delay_seconds",
            "From the capture of sound to its words",
            buckets=SPEECH_BUCKETS_S,
            registry=registry,
        )
        self._detection_delay = Histogram(
            "versecue_detection_delay_seconds",
            "From words to the decision about them",
            buckets=DETECTION_BUCKETS_S,
            registry=registry,
        )
        self._words = Counter("versecue_words", "Words heard", registry=registry)
        self._detections = Counter("versecue_detections", "Verses detected", ["strategy"], registry=registry)
        self._shown = Counter("versecue_verses_shown", "Verses put on the screen", ["by"], registry=registry)
        self._commands = Counter("versecue_commands", "Commands carried out", ["command"], registry=registry)
        for strategy in get_args(Strategy):  # rate() misses a series' first step unless it starts at zero
            self._detections.labels(strategy)
            self._shown.labels(strategy)
        self._shown.labels("operator")
        ProcessCollector(registry=registry)
        registry.register(self)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def heard(self, heard: Heard, delay_s: float | None, detecting_s: float) -> None:
        self._words.inc(len(heard.settled))
        self._detection_delay.observe(detecting_s)
        if delay_s is not None:
            self._speech_delay.observe(delay_s)

    def commanded(self, command: Command) -> None:
        self._commands.labels(command.name).inc()

    def published(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Detection):
                self._detections.labels(event.strategy).inc()
            elif isinstance(event, Live):
                self._shown.labels(event.by).inc()

    def collect(self) -> Iterator[Metric]:
        hub = self._hub
        yield GaugeMetricFamily("versecue_backlog_seconds", "Sound waiting to be recognised", hub.backlog_s)
        yield GaugeMetricFamily("versecue_audio_level_dbfs", "The level of the input", hub.level_db)
        states = GaugeMetricFamily(
            "versecue_integration_state", "1 for the state that a part is in", labels=["name", "state"]
        )
        for name, health in hub.healths.items():
            for state in HEALTH_STATES:
                states.add_metric([name, state], state == health.state)
        yield states
