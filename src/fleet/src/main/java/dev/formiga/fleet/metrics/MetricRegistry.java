package dev.formiga.fleet.metrics;

import dev.formiga.agent.release.UpdateStatus;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A process's metrics, each named formiga_..., and the conditions of its health. */
public final class MetricRegistry {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final List<Supplier<@Nullable String>> problems = new ArrayList<>();

  /** Begins with what agents and broadcasters have in common. */
  MetricRegistry(
      BooleanSupplier connected, Supplier<String> digest, Supplier<UpdateStatus> status) {
    flag("connected", "Whether the broker is connected.", connected);
    label("controller", "1 for the controller in use.", "digest", digest);
    gauge("release", "The number of the newest release accepted.", () -> status.get().release());
    flag("release_fetching", "Whether a file is being fetched.", () -> status.get().fetched() >= 0);
    flag("release_refused", "Whether the last release failed.", () -> status.get().refused() > 0);
    Runtime jvm = Runtime.getRuntime();
    gauge("heap_bytes", "The heap in use.", () -> jvm.totalMemory() - jvm.freeMemory());
    require(connected, "not connected to a broker");
  }

  void gauge(String name, String help, LongSupplier value) {
    real(name, help, () -> (double) value.getAsLong());
  }

  void flag(String name, String help, BooleanSupplier value) {
    real(name, help, () -> value.getAsBoolean() ? 1 : 0);
  }

  /** A time given in nanoseconds. One below 0 means never, and shows as NaN. */
  void seconds(String name, String help, LongSupplier nanos) {
    real(
        name + "_seconds",
        help,
        () -> {
          long value = nanos.getAsLong();
          return value < 0 ? Double.NaN : value / 1e9;
        });
  }

  /** A gauge of 1 whose label holds a text. It is absent while the text is empty. */
  void label(String name, String help, String label, Supplier<String> text) {
    gaugeNamed(name, help)
        .labelNames(label)
        .callback(
            sink -> {
              String value = text.get();
              if (!value.isEmpty()) sink.call(1, value);
            })
        .register(registry);
  }

  /** A gauge with a value for each text of a label. */
  void gauges(
      String name,
      String help,
      String label,
      Supplier<? extends Map<String, ? extends Number>> values) {
    gaugeNamed(name, help)
        .labelNames(label)
        .callback(
            sink -> values.get().forEach((text, value) -> sink.call(value.doubleValue(), text)))
        .register(registry);
  }

  void counter(String name, String help, LongSupplier value) {
    counterNamed(name, help)
        .callback(sink -> sink.call((double) value.getAsLong()))
        .register(registry);
  }

  <E extends Enum<E>> void counters(
      String name, String help, String label, E[] kinds, ToLongFunction<E> value) {
    counterNamed(name, help)
        .labelNames(label)
        .callback(
            sink -> {
              for (E kind : kinds) sink.call((double) value.applyAsLong(kind), word(kind));
            })
        .register(registry);
  }

  void require(BooleanSupplier holds, String otherwise) {
    requireNo(() -> holds.getAsBoolean() ? null : otherwise);
  }

  /** Adds a condition that fails while there is a problem, and is then described by it. */
  void requireNo(Supplier<@Nullable String> problem) {
    problems.add(problem);
  }

  static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  MetricSnapshots scrape() {
    return registry.scrape();
  }

  /** The first condition that fails, or null if the process is healthy. */
  @Nullable String problem() {
    for (Supplier<@Nullable String> problem : problems) {
      String text = problem.get();
      if (text != null) return text;
    }
    return null;
  }

  void real(String name, String help, DoubleSupplier value) {
    gaugeNamed(name, help).callback(sink -> sink.call(value.getAsDouble())).register(registry);
  }

  private static GaugeWithCallback.Builder gaugeNamed(String name, String help) {
    return GaugeWithCallback.builder().name("formiga_" + name).help(help);
  }

  private static CounterWithCallback.Builder counterNamed(String name, String help) {
    return CounterWithCallback.builder().name("formiga_" + name + "_total").help(help);
  }
}
