package dev.formiga.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openlca.npy.Npy;
import org.openlca.npy.NpyDoubleArray;

/** Random plants for the benchmarks, as the text of a scenario's {@code plant} and its files. */
final class Inputs {
  private final Path folder;
  private final SplittableRandom random = new SplittableRandom(1);

  Inputs(Path folder) {
    this.folder = folder;
  }

  Path lines(String name, String header, int count, IntFunction<String> line) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", header, "\n")));
  }

  /** Three actions, each with four next states nearby. */
  String sparse(int states) throws IOException {
    lines(
        "triples.csv",
        "state,action,next,probability\n",
        12 * states,
        i ->
            i / 12
                + ","
                + i / 4 % 3
                + ","
                + (i / 12 + i % 4 * 9 + random.nextInt(9)) % states
                + ",0.25");
    return "plant: {type: markov, states: " + states + ", actions: 3, transitions: triples.csv}\n";
  }

  String dense(int states) {
    double[] table =
        IntStream.range(0, 8 * states)
            .mapToObj(pair -> distribution(states))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    Npy.write(
        folder.resolve("table.npy").toFile(),
        new NpyDoubleArray(new int[] {states, 8, states}, table, false));
    return "plant: {type: markov, states: " + states + ", actions: 8, transitions: table.npy}\n";
  }

  /** A square with one cell in ten blocked. */
  String grid(int side) throws IOException {
    String name = side + ".map";
    lines(
        name,
        "type octile\nheight " + side + "\nwidth " + side + "\nmap\n",
        side,
        row ->
            random.doubles(side).mapToObj(z -> z < 0.1 ? "@" : ".").collect(Collectors.joining()));
    return "plant: {type: grid, slip: 0.15, map: " + name + "}\n";
  }

  /** A ring of nodes with as many short cuts, whose edges take up to five steps. */
  String graph(int nodes) throws IOException {
    lines(
        "edges.csv",
        "from,to,steps\n",
        2 * nodes,
        i -> "n%d,n%d,%d".formatted(i / 2, (i / 2 + 1 + i % 2 * 16) % nodes, 1 + i % 5));
    return "plant: {type: graph, edges: edges.csv}\n";
  }

  String network(int genes) {
    return IntStream.range(0, genes)
        .mapToObj(
            i ->
                "g%d: g%d & !g%d | %s"
                    .formatted(
                        i,
                        random.nextInt(genes),
                        random.nextInt(genes),
                        i == 0 ? "u" : "g" + (i - 1) + " & g" + random.nextInt(genes)))
        .collect(
            Collectors.joining(
                ", ", "plant: {type: boolean, inputs: [u], flip: 0.02, rules: {", "}}\n"));
  }

  /** A plant of twelve states and four actions, with its ideals and a sensor of two readings. */
  String linear() {
    return "plant: {type: linear, A: %s, B: %s, noise: %s}\nideal: {state: {covariance: %s}, action: {covariance: %s}}\nsensor: {y: {C: %s, noise: %s}}\n"
        .formatted(
            matrix(12, 12, 0.6, 0.15),
            matrix(12, 4, 0, 1),
            matrix(12, 12, 0.01, 0),
            matrix(12, 12, 1, 0),
            matrix(4, 4, 1, 0),
            matrix(2, 12, 1, 0.3),
            matrix(2, 2, 1, 0));
  }

  Path readings(String name, int count) throws IOException {
    return lines(
        name,
        "y1,y2,u1,u2,u3,u4,action\n",
        count,
        t ->
            Math.sin(t / 30.0)
                + 0.3 * random.nextGaussian()
                + ","
                + random.nextGaussian()
                + ",0.1,0,-0.1,0,stay");
  }

  Path channel(int inputs) throws IOException {
    return lines(
        "channel.csv",
        "",
        inputs,
        x -> Arrays.toString(distribution(50)).replaceAll("[\\[\\] ]", ""));
  }

  private double[] distribution(int size) {
    double[] weights = random.doubles(size).map(z -> z * z * z).toArray();
    double sum = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / sum).toArray();
  }

  private String matrix(int rows, int columns, double diagonal, double spread) {
    double[][] matrix = new double[rows][columns];
    for (int k = 0; k < rows * columns; k++) {
      matrix[k / columns][k % columns] =
          (k / columns == k % columns ? diagonal : 0) + spread * random.nextDouble(-1, 1);
    }
    return Arrays.deepToString(matrix);
  }
}
