package dev.formiga.fleet.log;

import static dev.formiga.control.filter.BroadcastColumns.DIGEST;
import static dev.formiga.control.filter.BroadcastColumns.FEEDBACK;
import static dev.formiga.control.filter.BroadcastColumns.MEAN;
import static dev.formiga.control.filter.BroadcastColumns.PHASE;
import static dev.formiga.control.filter.BroadcastColumns.PLANNED;
import static dev.formiga.control.filter.BroadcastColumns.PREFIX;
import static dev.formiga.control.filter.BroadcastColumns.REFERENCE;
import static dev.formiga.control.filter.BroadcastColumns.STD;
import static dev.formiga.control.filter.BroadcastColumns.STEP;
import static dev.formiga.control.filter.BroadcastColumns.TIME;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.broadcast.SentStep;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.FrameInput;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.Frame;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the steps of one controller into rows, each of which maps headers to cells. */
final class StepCells {
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSXXX", Locale.ROOT);
  private static final Pattern PLAIN_NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_]{0,63}");

  /** The most readings that get a column although the model does not name them. */
  private static final int MAX_OTHERS = 32;

  final Controller controller;
  private final @Nullable Scenario model;
  private final @Nullable Sensors sensors;
  private final @Nullable FrameInput inputs;

  /** The names of the model's readings and actions, in any letter case. */
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> others = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> outputs = new ArrayList<>();

  /** By header: the planned totals and the limits, at each step of the law. */
  private final Map<String, double[]> planned = new LinkedHashMap<>();

  /** What was planned for the move of the last row, which the next row's reading shows. */
  private Map<String, Double> plannedNext = Map.of();

  private long nextMicros;

  /** Goes on from the cells of the run's last controller, if there was one. */
  StepCells(Controller controller, @Nullable Scenario model, @Nullable StepCells previous) {
    this.controller = controller;
    this.model = model;
    boolean shared = controller.swarm().shared();
    sensors = shared && model != null ? model.sensors().orElse(null) : null;
    inputs = shared && model != null ? new FrameInput(controller) : null;
    if (shared) {
      taken.addAll(sensors != null ? sensors.names() : controller.states().variables());
      taken.addAll(controller.actions().variables());
    } else if (model != null) {
      model.outputs().stream().map(NamedOutput::name).forEach(outputs::add);
      taken.addAll(outputs);
      addPlanned(model, StoredModel.planned(controller));
    }
    if (previous == null) return;
    plannedNext = previous.plannedNext;
    nextMicros = previous.nextMicros;
    others.addAll(previous.others);
  }

  private void addPlanned(Scenario scenario, PlannedSeries series) {
    for (String name : outputs)
      series.find(name).ifPresent(all -> planned.put(name + PLANNED, all));
    Objective objective = scenario.objective().orElse(null);
    for (int k = 0; objective != null && k < objective.terms().size(); k++) {
      String label = objective.label(k);
      for (String side : List.of("min", "max")) {
        series
            .find(PlannedSeries.key(label, side))
            .ifPresent(all -> planned.put(label + "_" + side, all));
      }
    }
  }

  /** The row of the next step. */
  Map<String, Object> of(SentStep step) {
    Frame frame = step.frame();
    Map<String, Object> row = new LinkedHashMap<>();
    row.put(own(TIME), time(step));
    row.put(own(STEP), frame.step());
    row.put(own(PHASE), phase(frame));
    row.put(own(DIGEST), controller.digest());
    if (sensors != null) putSensors(sensors, step.reading(), row);
    else if (controller.swarm().shared()) putState(step.reading(), row);
    for (String name : outputs) row.put(name, step.reading().number(name));
    if (sensors != null) putEstimates(step.belief(), row);
    putAction(frame, row);
    putPlanned(step, row);
    if (controller.takesFeedback()) {
      row.put(own(REFERENCE), step.reference());
      row.put(own(FEEDBACK), step.feedback());
    }
    putOthers(step.reading(), row);
    return row;
  }

  private String phase(Frame frame) {
    if (frame.kind().isIdle()) return frame.kind().name().toLowerCase(Locale.ROOT);
    return inputs != null && inputs.leavesNoAction(frame)
        ? BroadcastColumns.NO_ACTION
        : BroadcastColumns.RUNNING;
  }

  private String own(String column) {
    return taken.contains(column) ? PREFIX + column : column;
  }

  private String time(SentStep step) {
    OffsetDateTime start = controller.schedule().start();
    return (step.frame().period() % 1_000_000 == 0 ? MILLIS : MICROS)
        .format(
            Instant.EPOCH
                .plus(step.micros(), ChronoUnit.MICROS)
                .atOffset(start == null ? ZoneOffset.UTC : start.getOffset()));
  }

  private static void putSensors(Sensors sensors, Reading reading, Map<String, Object> row) {
    List<String> names = sensors.names();
    List<List<String>> symbols = sensors.symbols();
    for (int i = 0; i < names.size(); i++) {
      List<String> known = symbols.get(i);
      if (known.isEmpty()) {
        row.put(names.get(i), reading.number(names.get(i)));
        continue;
      }
      String given = reading.name(names.get(i));
      int symbol = given == null ? -1 : Sensors.symbol(known, given);
      row.put(names.get(i), symbol < 0 ? "" : known.get(symbol));
    }
  }

  private void putState(Reading reading, Map<String, Object> row) {
    Space states = controller.states();
    double[] point = new double[states.dimension()];
    reading.locate(states, point);
    for (int v = 0; v < point.length; v++) row.put(states.variables().get(v), cell(v, point[v]));
  }

  private void putEstimates(@Nullable Belief belief, Map<String, Object> row) {
    List<String> variables = controller.states().variables();
    for (int v = 0; v < variables.size(); v++) {
      Belief.VariableEstimate estimate = belief == null ? null : belief.estimates().get(v);
      row.putIfAbsent(variables.get(v) + MEAN, estimate == null ? "" : cell(v, estimate.mean()));
      if (controller.states() instanceof NamedSpace) continue;
      row.putIfAbsent(variables.get(v) + STD, estimate == null ? Double.NaN : estimate.std());
    }
  }

  /** A state variable's value, by name if it has one. */
  private Object cell(int variable, double value) {
    Space states = controller.states();
    if (Double.isNaN(value)) return value;
    if (states instanceof NamedSpace) return states.describe(new double[] {value});
    return Objects.<Object>requireNonNullElse(states.valueName(variable, value), value);
  }

  private void putAction(Frame frame, Map<String, Object> row) {
    if (inputs == null || model == null) return;
    BroadcastColumns columns = new BroadcastColumns(model);
    List<String> headers = columns.ofAction();
    double[] cells = inputs.after(frame).map(columns::cells).orElse(null);
    for (int i = 0; i < headers.size(); i++)
      row.putIfAbsent(headers.get(i), cells == null ? Double.NaN : cells[i]);
  }

  /** A meter shows the move before its step, which an earlier controller may have planned. */
  private void putPlanned(SentStep step, Map<String, Object> row) {
    if (planned.isEmpty()) return;
    Schedule schedule = controller.schedule();
    boolean follows = Math.abs(step.micros() - nextMicros) < step.frame().period() / 2000;
    long before = step.frame().step() - 1;
    Map<String, Double> now = follows ? plannedNext : plannedFor(schedule.lawStep(before));
    for (String header : planned.keySet())
      row.putIfAbsent(header, now.getOrDefault(header, Double.NaN));
    boolean held = step.frame().kind() == Frame.Kind.PAUSED && schedule.start() == null;
    plannedNext = plannedFor(schedule.lawStep(held ? before : before + 1));
    nextMicros = step.micros() + step.frame().period() / 1000;
  }

  private Map<String, Double> plannedFor(int lawStep) {
    Map<String, Double> values = new LinkedHashMap<>();
    planned.forEach(
        (header, series) -> {
          if (lawStep >= 0 && lawStep < series.length) values.put(header, series[lawStep]);
        });
    return values;
  }

  /** Adds the numbers that the model does not name, unless a reader would take them for others. */
  private void putOthers(Reading reading, Map<String, Object> row) {
    for (String key : new TreeSet<>(reading.values().keySet())) {
      if (row.containsKey(key) || Double.isNaN(reading.number(key))) continue;
      boolean clashes =
          key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
              || row.keySet().stream().anyMatch(key::equalsIgnoreCase);
      if (clashes || !PLAIN_NAME.matcher(key).matches()) continue;
      if (others.size() < MAX_OTHERS) others.add(key);
      if (others.contains(key)) row.put(key, reading.number(key));
    }
  }
}
