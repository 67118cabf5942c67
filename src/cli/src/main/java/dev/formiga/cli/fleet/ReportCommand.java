package dev.formiga.cli.fleet;

import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.log.LogFinding;
import dev.formiga.simulator.log.LogFinding.Status;
import dev.formiga.simulator.log.LogReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Shows a broadcaster's log beside the plan, and judges it by the requirements.",
    footer = "  formiga report config/dosing.yaml ward.csv -o ward.html")
final class ReportCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(
      index = "0",
      paramLabel = "SCENARIO",
      description = "The scenario that the fleet ran.")
  private Path file;

  @SuppressWarnings("NullAway.Init")
  @Parameters(index = "1", paramLabel = "LOG.csv", description = "What broadcast --log wrote.")
  private Path log;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      description =
          "Where to write the page. Default, unless --json: the log's name, in this folder.")
  private @Nullable Path output;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Leave out the steps before this time, such as 2027-07-15T00:00+02:00.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "Leave out the steps from this time on.")
  private @Nullable String to;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Path page = output != null || print.isJson() ? output : OutputPaths.named(log, ".html");
    if (page != null) OutputPaths.check(page, file, log);
    LogReport report =
        new LogReport(
            Scenario.load(file),
            log,
            time("--from", from, Instant.MIN),
            time("--to", to, Instant.MAX));
    if (page != null) report.write(page);
    show(report);
    if (page != null) print.line("Wrote %s.", page);
    return report.passed() ? 0 : ExitCode.SOFTWARE;
  }

  private static Instant time(String flag, @Nullable String text, Instant otherwise) {
    try {
      return text == null ? otherwise : ZonedDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException e) {
      throw new InputException(
          flag,
          Names.quote(String.valueOf(text)) + " is not a time with an offset",
          "Write it like 2027-07-15T00:00+02:00");
    }
  }

  private void show(LogReport report) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("passed", report.passed());
    json.put("requirements", report.findings().stream().map(ReportCommand::json).toList());
    json.put("steps", report.steps());
    json.put("running_steps", report.runningSteps());
    json.put("missing_steps", report.missingSteps());
    json.put("first", stamp(report.first()));
    json.put("last", stamp(report.last()));
    print.json(json);
    long broken = count(report, Status.BROKEN);
    long shown = broken + count(report, Status.MET);
    String all = Numbers.count(shown, "requirement");
    if (shown == 0) print.line("No verdict: the log shows no requirement of the scenario.");
    else if (broken == 0) print.line("MET: the %s that the log can show.", all);
    else print.line("BROKEN: %d of the %s that the log can show.", broken, all);
    for (LogFinding one : report.findings()) {
      String mark =
          one.status() == Status.MET ? "ok" : one.status() == Status.BROKEN ? "FAIL" : "?";
      print.line("  %-4s  %s (%s): %s", mark, one.name(), one.rule(), one.evidence());
    }
    print.line(
        "%s from %s to %s: %,d in which the frames kept agents safe, and %,d more with no row.",
        Numbers.count(report.steps(), "step"),
        stamp(report.first()),
        stamp(report.last()),
        report.steps() - report.runningSteps(),
        report.missingSteps());
  }

  private static long count(LogReport report, Status status) {
    return report.findings().stream().filter(one -> one.status() == status).count();
  }

  private static Map<String, Object> json(LogFinding finding) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("name", finding.name());
    entry.put("rule", finding.rule());
    entry.put("status", finding.status().name().toLowerCase(Locale.ROOT));
    entry.put("evidence", finding.evidence());
    OffsetDateTime time = finding.time();
    if (time != null) entry.put("time", stamp(time));
    return entry;
  }

  private static String stamp(OffsetDateTime time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
  }
}
