package dev.formiga.bench;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.export.CsvExport;
import dev.formiga.control.export.NpzExport;
import dev.formiga.control.export.c.CHeader;
import dev.formiga.control.geometry.Capacity;
import dev.formiga.control.internal.files.Matrix;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.report.Report;
import dev.formiga.simulator.result.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jobs that {@link Width} times, at one scale. */
final class Workloads {
  private static final String WAVY = "ideal: {state: {cost: sin(state/7)}}\n";
  private static final String CORNER = "ideal: {state: {cost: 0.03*(row + col)}}\n";
  private static final String PRICED =
      """
      cost: (2 + sin(t/5))*(action != stay)
      final_cost: row + col
      forbid: action == north and t == 7
      outputs: {moving: action != stay, near: row + col < 20}
      """;
  private static final String COURIER =
      ", zones: {pick: row + col < 5, drop: row > 50 and col > 50}, state: {loaded: {values: [0, 1]}},"
          + " next: {loaded: 'if(loaded, not drop, pick)'}}";
  private static final String TANK =
      """
      plant: {type: equations, state: {x: {range: [-3, 3], points: %d}}, action: {u: %s}, next: {x: {mean: 0.9*x + 0.2*sin(x) + 0.4*u, std: 0.15}}}
      ideal: {state: {normal: {x: {mean: sin(t/9), std: 0.3}}}}
      """;
  private static final String CART =
      """
      plant: {type: linear, A: [[1, 0.2], [0, 0.9]], B: [[0], [0.3]], noise: [[0.01, 0], [0, 0.01]]}
      ideal: {state: {covariance: [[0.1, 0], [0, 0.5]]}, action: {covariance: [[2]]}}
      """;
  private static final String SWING =
      """
      plant:
        type: equations
        state: {x: {range: [-2, 2], points: %d}, v: {range: [-2, 2], points: 31}}
        action: {u: {range: [-1, 1], points: 9}}
        next: {x: {mean: x + 0.2*v, std: 0.02}, v: {mean: 0.9*v - 0.2*sin(x) + 0.3*u, std: 0.08}}
      ideal: {state: {cost: 2*(x - 0.5)^2 + v^2}}
      horizon: 30
      """;
  private static final String ARM =
      """
      period: 100 ms
      plant:
        type: equations
        state: {a: {range: [-pi, pi], points: %d, periodic: true}, w: {range: [-6, 6], points: 25}, i: {range: [-2, 2], points: 9}}
        action: {volts: {range: [-2, 2], points: 5}}
        next: {a: {rate: w, std: 0.02}, w: {rate: 3*i - 5*sin(a) - 0.2*w, std: 0.1}, i: {rate: 20*(volts - i - 0.05*w)}}
      cost: cos(a) + 0.1*i^2
      horizon: 30
      """;
  private static final String STORE =
      """
      plant:
        type: equations
        state: {stock: {range: [0, 50], points: %d}, age: {range: [0, 19], points: 20}}
        action: {order: {values: [0, 5, 10]}}
        random: {sold: {values: [0, 2, 5, 11], weights: [1 + age/10, 2, 1.5 + sin(t/4), 0.3]}}
        next: {stock: {mean: stock + order - sold, std: 0.2}, age: "if(order > 0, 0, age + (sold == 0))"}
      cost: 0.05*stock + (order > 0) + 4*(stock < 5)
      horizon: 50
      """;
  private static final String HEATERS =
      """
      plant:
        type: equations
        constants: {loss: 0.01}
        state: {x: {range: [-0.2, 1.2], points: 71}, on: {values: [0, 1]}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: x - loss*(x + 1) + 0.04*u}, on: {mean: u}}
      ideal: {action: {cost: 5*abs(u - on), forbid: (x > 1)*u + (x < 0)*(1 - u)}}
      objective: {type: track, output: on, reference: 0.37 + 0.05*sin(t/11), weight: 5000}
      initial: nominal
      safe_action: nominal
      simulation: {vary: {loss: 0.1}}
      """;

  private final Path folder;
  private final int scale;
  private final Inputs inputs;
  private final List<Job> jobs = new ArrayList<>();

  private interface Export {
    void write(Controller controller, OutputStream out) throws IOException;
  }

  Workloads(Path folder, int scale) {
    this.folder = folder;
    this.scale = scale;
    this.inputs = new Inputs(folder);
  }

  List<Job> jobs(String broker) throws IOException {
    String floor = inputs.grid((int) (60 * Math.sqrt(scale)));
    String linear = inputs.linear();
    designs(floor, linear);
    filters(linear);
    jobs.addAll(SignalWorkloads.jobs(folder, scale));
    jobs.add(ActWorkload.job(folder, scale));
    jobs.addAll(LogWorkloads.jobs(folder, scale));
    jobs.addAll(FitWorkloads.jobs(folder, scale));
    jobs.addAll(ClassWorkloads.jobs(folder, scale));
    jobs.addAll(TrafficWorkloads.jobs(folder, scale));
    jobs.addAll(GridlessWorkloads.jobs(folder, scale));
    jobs.addAll(ContinuousWorkloads.jobs(folder, scale));
    jobs.addAll(ExpressionWorkloads.jobs(folder, scale));
    simulations(inputs.grid(40) + CORNER + "horizon: 60\nsafe_action: stay\n");
    Path law = Job.design(scenario(floor + CORNER + "horizon: 20\nsafe_action: stay"));
    export(law, "npz", NpzExport::write);
    export(law, "csv", CsvExport::write);
    export(law, "c", CHeader::write);
    jobs.add(Deployment.of(law, broker));
    Path channel = inputs.channel(100 * scale);
    jobs.add(
        new Job(
            "capacity",
            "100 inputs",
            List.of("capacity", channel),
            () -> Capacity.of(Matrix.read(channel).values())));
    return jobs;
  }

  private void designs(String floor, String linear) throws IOException {
    String steps = "horizon: 50\n";
    design("costs that change", "3,600 cells", floor + PRICED + steps);
    design("markov, CSV", "20,000 states", inputs.sparse(20_000 * scale) + WAVY + steps);
    design(
        "markov, .npy",
        "720,000 entries",
        inputs.dense((int) (300 * Math.sqrt(scale))) + WAVY + steps);
    design(
        "equations, one variable",
        "200 points",
        TANK.formatted(200 * scale, "{range: [-1, 1], points: 101}") + steps);
    design("equations, two", "1,271 states", SWING.formatted(41 * scale));
    design(
        "equations, two, infinite",
        "1,271 states",
        SWING.formatted(41 * scale).replace("horizon: 30", "horizon: infinite"));
    design("equations, rates", "4,500 states", ARM.formatted(20 * scale));
    design("equations, random", "2,000 states", STORE.formatted(100 * scale));
    design("grid", "3,600 cells", floor + CORNER + steps);
    design("grid, infinite", "3,600 cells", floor + CORNER + "horizon: infinite");
    design(
        "grid with a load, infinite",
        "3,600 cells",
        floor.replace("}", COURIER)
            + "cost: -20*(loaded and drop)\neffort: 0.05\nhorizon: infinite");
    String crowd =
        floor
            + "swarm: {agents: 100}\ninitial: {forbid: row > 14 or col > 14}\ncost: -0.05*(row + col)\neffort: 0.1\n";
    design(
        "limit on each cell",
        "3,600 cells",
        crowd + "objective: {type: limit, per: cell, max: 1}\nhorizon: 30");
    design(
        "congestion, infinite",
        "3,600 cells",
        floor
            + "swarm: {agents: 3000}\ncost: sin(row/5)*sin(col/5)\nobjective: {type: congestion}\nhorizon: infinite");
    design(
        "limit on an output",
        "3,600 cells",
        crowd
            + "objective: {type: limit, output: action != stay, max: 0.4, risk: expected}\n"
            + steps);
    design(
        "graph",
        "100 nodes (316)",
        inputs.graph((int) (100 * Math.sqrt(scale))) + "cost: state != n0\n" + steps);
    design(
        "boolean",
        "2^14 states (2^17)",
        inputs.network(scale == 1 ? 14 : 17) + "ideal: {state: {cost: g3}}\nhorizon: 20");
    design("linear", "1,000 steps", linear + "horizon: " + 1000 * scale);
    design(
        "shared, two actions",
        "500 agents",
        TANK.formatted(101, "{values: [-1, 1]}") + steps + shared(500));
    design(
        "shared, three",
        "50 agents",
        TANK.formatted(101, "{values: [-1, 0, 1]}") + steps + shared(50));
    design(
        "bounds",
        "3,600 cells",
        floor + CORNER + steps + "controller: {family: categorical, min: 0.05, max: 0.5}");
    design(
        "mixture",
        "3,600 cells",
        floor
            + CORNER
            + steps
            + "controller: {family: mixture, components: [[1, 1, 1, 1, 1], [1, 6, 1, 1, 1], [1, 1, 1, 1, 6]]}");
    design(
        "exponential",
        "1,271 states",
        SWING.formatted(41 * scale)
            + "controller: {family: exponential, features: [u, u^2, u*x, u*v]}");
    design(
        "exponential, with a limit",
        "1,271 states",
        SWING.formatted(41 * scale)
            + "controller: {family: exponential, features: [u, u^2, u*x, u*v]}\n"
            + "objective: {type: limit, output: u^2, max: 0.3, risk: expected}");
    design(
        "gaussian",
        "1,271 states",
        SWING.formatted(41 * scale) + "controller: {family: gaussian, features: [x, v, sin(x)]}");
    design(
        "gaussian, no end",
        "1,271 states",
        SWING.formatted(41 * scale).replace("horizon: 30", "horizon: infinite")
            + "controller: {family: gaussian, features: [x, v, sin(x)]}");
    design(
        "periodic",
        "1,271 states",
        SWING
            .formatted(41 * scale)
            .replace("x: {range: [-2, 2],", "x: {periodic: true, range: [-pi, pi],"));
    design(
        "density",
        "3,600 cells",
        floor
            + "ideal: {state: {cost: 2*sin(row/5)*sin(col/5)}}\nobjective: {type: density, from: 25}\neffort: 0.1\nhorizon: 30");
    design("track", "300 steps", HEATERS + "horizon: " + 300 * scale);
  }

  private String shared(int agents) {
    return "swarm: {coupling: shared, agents: " + agents * scale + "}\n";
  }

  private void filters(String linear) throws IOException {
    String chain =
        "plant: {type: equations, state: {x: {%s}}, next: {x: {mean: 0.95*x, std: 0.2}}}\nsensor: {y1: {mean: x, std: 0.3, student: 4}}";
    filter("Kalman", "10,000 rows", linear, 10_000 * scale, 0);
    filter(
        "periodic",
        "200 rows",
        chain.formatted("range: [-pi, pi], points: 72, periodic: true"),
        200 * scale,
        10_000);
    filter(
        "forward",
        "10,000 rows",
        inputs.grid(20) + "sensor: {y1: {mean: row/10 - 1, std: 0.3}}",
        10_000 * scale,
        0);
    filter(
        "particle",
        "10,000 particles",
        chain.formatted("range: [-4, 4], points: 81"),
        1000,
        10_000 * scale);
  }

  private void simulations(String floor) throws IOException {
    simulate("agents", "200,000 agents", floor + agents(200_000), Plan.Engine.AGENTS, false);
    simulate("counts", "200,000 agents", floor + agents(200_000), Plan.Engine.COUNTS, false);
    String priced = floor + agents(200_000) + PRICED;
    simulate("agents, with costs and outputs", "200,000 agents", priced, Plan.Engine.AGENTS, false);
    simulate("counts, with costs and outputs", "200,000 agents", priced, Plan.Engine.COUNTS, false);
    simulate(
        "with faults",
        "10,000 agents",
        floor + agents(10_000) + "simulation: {faults: {loss: 0.1, reorder: 0.05, dead: 0.01}}",
        Plan.Engine.AGENTS,
        false);
    simulate(
        "with feedback",
        "10,000 agents",
        HEATERS + "horizon: 300\n" + agents(10_000),
        Plan.Engine.AGENTS,
        false);
    simulate(
        "with events",
        "100,000 agents",
        floor
            + agents(100_000)
            + "simulation: {events: [{at: 20, set: {plant.slip: 0.3}}, {at: 40, remove: {where: row < 9, share: 0.5}}]}",
        Plan.Engine.AGENTS,
        false);
    simulate(
        "with replan",
        "20 plans",
        HEATERS.replace("{vary:", "{steps: " + 200 * scale + ", vary:")
            + "outputs: {power: on}\nswarm: {agents: 10000}\nhorizon: 100\nreplan: {every: 10}",
        Plan.Engine.AGENTS,
        false);
    String tanks = TANK.formatted(200, "{values: [-1, 0, 1]}") + "horizon: 100\n";
    simulate(
        "on the true plant", "100,000 agents", tanks + agents(100_000), Plan.Engine.AGENTS, false);
    simulate(
        "many runs",
        "500 runs of 20 agents",
        tanks + "swarm: {agents: 20}\nsimulation: {runs: " + 500 * scale + "}",
        Plan.Engine.AGENTS,
        false);
    simulate(
        "linear",
        "5,000 agents",
        CART + "horizon: 100\n" + agents(5_000),
        Plan.Engine.AGENTS,
        false);
    simulate("with a report", "20,000 agents", floor + agents(20_000), Plan.Engine.AGENTS, true);
  }

  private String agents(int agents) {
    return "swarm: {agents: " + agents * scale + "}\n";
  }

  private Path scenario(String yaml) throws IOException {
    return Files.writeString(folder.resolve(jobs.size() + ".yaml"), yaml);
  }

  private void design(String feature, String size, String yaml) throws IOException {
    jobs.add(Job.synthesize(feature, size, scenario(yaml)));
  }

  private void filter(String feature, String size, String yaml, int rows, int particles)
      throws IOException {
    Path file = scenario(yaml);
    Path readings = inputs.readings(jobs.size() + ".csv", rows);
    jobs.add(Job.filter(feature, size, file, readings, particles));
  }

  private void simulate(
      String feature, String size, String yaml, Plan.Engine engine, boolean reported)
      throws IOException {
    Path file = scenario(yaml);
    Path page = folder.resolve("report.html");
    List<Object> command = new ArrayList<>(List.of("simulate", file, "--engine", engine));
    if (reported) command.addAll(List.of("--report", page));
    jobs.add(
        new Job(
            "simulate: " + feature,
            size,
            command,
            () -> {
              Scenario scenario = Scenario.load(file);
              Outcome outcome =
                  new Trial(
                          scenario, Synthesizer.synthesize(scenario), Plan.of(1).withEngine(engine))
                      .run();
              if (reported) Report.write(outcome, page);
            }));
  }

  private void export(Path law, String format, Export export) {
    Path target = folder.resolve("law." + format);
    jobs.add(
        new Job(
            "export: " + format,
            "320,000 entries",
            List.of("export", law, "--format", format, "-o", target),
            () -> {
              Controller controller = Controller.load(law);
              AtomicFile.write(target, out -> export.write(controller, out));
            }));
  }
}
