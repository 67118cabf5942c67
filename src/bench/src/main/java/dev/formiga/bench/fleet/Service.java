package dev.formiga.bench.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.release.SigningKey;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.jr.ob.JSON;

/**
 * Runs the tutorial's street of heat pumps as a service: {@code fleet.Service [SECONDS [DEVICES]]},
 * by default 600 and 1,000. A step lasts half a second for each 1,000 devices. The forecast keeps
 * changing, the broker is killed after a fifth of the time, and the planner after two fifths. It
 * exits with 1 unless a plan came into force for every 24 steps, no stand-in was sent a command
 * that its thermostat forbids, and no process's live heap grew.
 */
public final class Service {
  private static final Path TUTORIAL = Path.of("docs/heat-pumps");
  private static final String FLEET = "street";
  private static final int STEPS_A_PLAN = 24;
  private static final int PARTS = 20;

  /** A heap counts as flat if its floor rises by no more than this. */
  private static final double FLAT_MEGABYTES = 2;

  private final Path folder;
  private final int seconds;
  private final int devices;
  private final double period;
  private final Map<String, Process> nodes = new LinkedHashMap<>();
  private final Map<String, List<Double>> heaps = new LinkedHashMap<>();
  private Mosquitto broker;

  private Service(int seconds, int devices) throws IOException, InterruptedException {
    this.seconds = seconds;
    this.devices = devices;
    period = Math.max(0.5, devices / 2000.0);
    folder = Files.createTempDirectory("formiga-service");
    broker = Mosquitto.start(true);
  }

  /** Runs it. */
  public static void main(String[] arguments) throws Exception {
    int seconds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 600;
    int devices = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1000;
    Service service = new Service(seconds, devices);
    service.writeFiles();
    System.exit(service.run() ? 0 : 1);
  }

  private void writeFiles() throws IOException {
    writeForecast(0);
    Path scenario =
        copy(
            TUTORIAL.resolve("street.yaml"),
            "street.yaml",
            Map.of(
                "period: 200 ms",
                "period: " + period,
                "every: 36",
                "every: 18",
                "agents: 200",
                "agents: " + devices,
                "360000",
                Long.toString(1800L * devices)));
    Synthesizer.synthesize(Scenario.load(scenario)).controller().save(folder.resolve("street.fpc"));
    copy(
        Path.of("config/wiring/tasmota.yaml"),
        "wiring.yaml",
        Map.of("[house1, house2]", "{file: ids.txt}"));
    Files.write(
        folder.resolve("ids.txt"),
        IntStream.rangeClosed(1, devices).mapToObj(i -> "house" + i).toList());
    SigningKey.generate().save(folder.resolve("street.key"), folder.resolve("street.pub"));
  }

  private Path copy(Path from, String name, Map<String, String> changes) throws IOException {
    String text = Files.readString(from);
    for (Map.Entry<String, String> change : changes.entrySet()) {
      if (!text.contains(change.getKey()))
        throw new IOException(from + " has no " + change.getKey());
      text = text.replace(change.getKey(), change.getValue());
    }
    return Files.writeString(folder.resolve(name), text);
  }

  /** Repeats the tutorial's days for longer than the run, so many degrees warmer. */
  private void writeForecast(double warmer) throws IOException {
    List<String> days = Files.readAllLines(TUTORIAL.resolve("forecast.csv"));
    List<String> rows = new ArrayList<>(days.subList(0, 1));
    for (int step = 0; step < 2 * seconds + 1000; step++) {
      String[] cells = days.get(1 + step % (days.size() - 1)).split(",", -1);
      rows.add((Double.parseDouble(cells[0]) + warmer) + "," + cells[1]);
    }
    Path next = Files.write(folder.resolve("next.csv"), rows);
    Files.move(next, folder.resolve("forecast.csv"), StandardCopyOption.ATOMIC_MOVE);
  }

  private boolean run() throws IOException, InterruptedException {
    String script = TUTORIAL.resolve("plugs.py").toAbsolutePath().toString();
    String port = Integer.toString(URI.create(broker.url()).getPort());
    Process plugs =
        start(
            "plugs",
            new ProcessBuilder(
                "python3",
                script,
                Integer.toString(devices),
                Double.toString(period),
                "--port",
                port));
    String trust = " --controller street.fpc --trust street.pub --state ";
    startNode("gateway", "gateway wiring.yaml" + trust + "gateway");
    startNode("broadcaster", "broadcast --log log.csv" + trust + "broadcaster");
    startPlanner();
    Benchmarks.await("the log begins", () -> Files.exists(folder.resolve("log.csv")));
    long start = System.nanoTime();
    for (int part = 1; part <= PARTS; part++) {
      Benchmarks.sleepUntil(start + 1_000_000_000L * seconds * part / PARTS);
      measureHeaps();
      writeForecast(2 * Math.sin(part));
      if (part == PARTS / 5) broker = broker.restart(2000);
      if (part == 2 * PARTS / 5) startPlanner();
    }
    nodes.forEach(Service::printProcessorTime);
    for (Process node : nodes.values()) node.destroy();
    for (Process node : nodes.values()) node.waitFor();
    plugs.destroy();
    plugs.waitFor();
    broker.close();
    return report();
  }

  private static void printProcessorTime(String name, Process node) {
    node.info()
        .totalCpuDuration()
        .ifPresent(
            time ->
                System.out.println(
                    "processor time of the " + name + ": " + time.toSeconds() + " s"));
  }

  /** Starts a planner, after killing any that runs. */
  private void startPlanner() throws IOException, InterruptedException {
    Process old = nodes.get("planner");
    if (old != null) old.destroyForcibly().waitFor();
    heaps.remove("planner");
    startNode("planner", "replan street.yaml --key street.key");
  }

  private void startNode(String name, String command) throws IOException {
    nodes.put(name, start(name, Commands.formiga(broker, FLEET, command.split(" ", -1))));
  }

  private Process start(String name, ProcessBuilder command) throws IOException {
    return Commands.start(
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(name + ".txt").toFile())));
  }

  /** A histogram of classes collects the garbage first, and ends with the total of their bytes. */
  private void measureHeaps() throws IOException {
    for (Map.Entry<String, Process> node : nodes.entrySet()) {
      if (!node.getValue().isAlive())
        throw new IOException("the " + node.getKey() + " has ended; see " + folder);
      String pid = Long.toString(node.getValue().pid());
      Process jcmd = new ProcessBuilder(Commands.tool("jcmd"), pid, "GC.class_histogram").start();
      String text = new String(jcmd.getInputStream().readAllBytes(), UTF_8).strip();
      double megabytes = Long.parseLong(text.substring(text.lastIndexOf(' ') + 1)) / 1e6;
      heaps.computeIfAbsent(node.getKey(), name -> new ArrayList<>()).add(megabytes);
    }
  }

  /**
   * A heap rises and falls with the plans that it holds, so its floor is compared: the least size
   * in each half of the time that follows a first quarter of warming up.
   */
  private static boolean isFlat(String name, List<Double> sizes) {
    List<Double> warm = sizes.subList(sizes.size() / 4, sizes.size());
    double earlier = Collections.min(warm.subList(0, warm.size() / 2));
    double later = Collections.min(warm.subList(warm.size() / 2, warm.size()));
    System.out.printf(
        Locale.ROOT,
        "live heap of the %s: its floor went from %.1f to %.1f MB, and its peak was %.1f MB%n",
        name,
        earlier,
        later,
        Collections.max(sizes));
    return later - earlier <= FLAT_MEGABYTES;
  }

  private boolean report() throws IOException {
    List<String[]> rows =
        Files.readAllLines(folder.resolve("log.csv")).stream()
            .skip(1)
            .map(row -> row.split(",", -1))
            .toList();
    long plans = rows.stream().map(row -> row[3]).distinct().count() - 1;
    long running = rows.stream().filter(row -> row[2].equals("running")).count();
    Map<String, Object> houses = JSON.std.mapFrom(Files.readString(folder.resolve("plugs.txt")));
    System.out.printf(
        Locale.ROOT,
        "%d devices for %d s: %d new plans came into force, and %d steps ran%n",
        devices,
        seconds,
        plans,
        running);
    System.out.println("the stand-ins: " + houses);
    boolean holds =
        plans >= (long) (seconds / period) / STEPS_A_PLAN
            && Integer.valueOf(0).equals(houses.get("forbidden"))
            && !Integer.valueOf(0).equals(houses.get("commands"));
    for (Map.Entry<String, List<Double>> heap : heaps.entrySet()) {
      holds &= isFlat(heap.getKey(), heap.getValue());
    }
    try (Stream<Path> files = Files.walk(folder.resolve("gateway"))) {
      System.out.println(
          "controllers on the gateway's disk: "
              + files.filter(file -> file.toString().endsWith(".fpc")).count());
    }
    System.out.println((holds ? "It holds" : "It FAILS") + ". The logs are in " + folder);
    return holds;
  }
}
