package dev.formiga.simulator.log;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a broadcaster's log shows of a real run, judged by a scenario's requirements. The file is
 * read twice, first to judge it and learn its times and then to fill the charts, so a log of any
 * length takes the same memory.
 */
public final class LogReport {
  private static final int MAX_FINDINGS = 50;
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss XXX", Locale.ROOT);

  private final Scenario scenario;
  private final LogRows rows;
  private final LogSpan span;
  private final LogCharts charts;
  private final List<LogFinding> findings;

  private @Nullable Map<String, Object> pageData;

  /**
   * Judges a whole log.
   *
   * @throws InputException if it has no rows, or is not of this scenario
   */
  public LogReport(Scenario scenario, Path log) {
    this(scenario, log, Instant.MIN, Instant.MAX);
  }

  /** Judges the steps from one time on, up to but without another. */
  public LogReport(Scenario scenario, Path log, Instant from, Instant to) {
    this.scenario = scenario;
    rows = new LogRows(log, from, to);
    ScenarioTime time = new ScenarioTime(scenario);
    LoggedPlant plant = scenario.swarm().shared() ? new LoggedPlant(scenario, rows, time) : null;
    LoggedMeters meters = new LoggedMeters(scenario, rows);
    List<LogCheck> checks = new LogChecks(scenario, time, plant, meters).all();
    span = new LogSpan(scenario.schedule(), rows);
    rows.forEach(
        step -> {
          span.add(step);
          for (LogCheck check : checks) check.add(step);
        });
    if (span.rows == 0) {
      throw new InputException(
          rows.file.toString(),
          "the log has no step to report on",
          "Wait until the run has begun, or choose other times");
    }
    findings = checks.stream().map(check -> check.finding(span)).toList();
    charts = new LogCharts(scenario, rows, plant, meters);
  }

  /** Each requirement, in the scenario's order. */
  public List<LogFinding> findings() {
    return findings;
  }

  /** Whether the log shows no requirement to be broken. */
  public boolean passed() {
    return findings.stream().noneMatch(one -> one.status() == LogFinding.Status.BROKEN);
  }

  /** The number of steps that were judged. */
  public long steps() {
    return span.rows;
  }

  /** How many of them asked agents to act. */
  public long runningSteps() {
    return span.running;
  }

  /** The steps of a run under way that have no row, as when no broadcaster ran on this host. */
  public long missingSteps() {
    return span.missing;
  }

  /** The time of the earliest row. */
  public OffsetDateTime first() {
    return Objects.requireNonNull(span.first);
  }

  /** The time of the latest row. */
  public OffsetDateTime last() {
    return Objects.requireNonNull(span.last);
  }

  /** Writes the page, whole or not at all. */
  public void write(Path file) throws IOException {
    if (pageData == null) pageData = readPageData();
    new Page(LogReport.class, "log.js").write(file, pageData);
  }

  /** Reads the log again, into the charts. */
  private Map<String, Object> readPageData() {
    double period = span.period > 0 ? span.period : 1;
    long steps = Math.round(secondsAt(last()) / period) + 1;
    long width = (steps - 1) / LogCharts.POINTS + 1;
    int points = (int) ((steps - 1) / width + 1);
    double origin = (double) first().toEpochSecond() + first().getNano() / 1e9;
    rows.forEach(
        step -> {
          long index = Math.round((step.seconds() - origin) / period);
          // A broadcaster may have added rows since they were judged.
          if (index >= 0 && index < steps) charts.add((int) (index / width), step);
        });
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("title", clip(String.valueOf(rows.file.getFileName()), 200));
    data.put("scenario", clip(String.valueOf(scenario.location().file().getFileName()), 200));
    data.put("first", STAMP.format(first()));
    data.put("last", STAMP.format(last()));
    data.put("sinceMidnight", (double) first().toLocalTime().toNanoOfDay() / 1e9);
    data.put("rows", span.rows);
    data.put("running", span.running);
    data.put("missing", span.missing);
    data.put("controllers", span.controllers);
    data.put("width", width);
    data.put(
        "seconds",
        IntStream.range(0, points)
            .mapToDouble(i -> ((double) (i * width) + (double) (width - 1) / 2) * period)
            .toArray());
    data.put("charts", charts.data(points));
    data.put("omitted", charts.omitted());
    data.put("interruptionCount", span.interruptionCount);
    data.put(
        "interruptions",
        span.interruptions.stream()
            .map(
                one ->
                    Map.of(
                        "label",
                        clip(one.label(), 20),
                        "from",
                        one.from() - origin,
                        "to",
                        one.to() - origin))
            .toList());
    data.put("findingCount", findings.size());
    data.put(
        "findings",
        findings.stream()
            .sorted(Comparator.comparing(LogFinding::status))
            .limit(MAX_FINDINGS)
            .map(this::data)
            .toList());
    return data;
  }

  private Map<String, Object> data(LogFinding finding) {
    OffsetDateTime time = finding.time();
    return Map.of(
        "name", clip(finding.name(), 200),
        "rule", clip(finding.rule(), 400),
        "status", finding.status().name(),
        "evidence", finding.evidence(),
        "at", time == null ? Double.NaN : secondsAt(time));
  }

  private double secondsAt(OffsetDateTime time) {
    Duration since = Duration.between(first(), time);
    return (double) since.getSeconds() + since.getNano() / 1e9;
  }
}
