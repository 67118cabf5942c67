package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The log weights ln C_t(·|x) that an exponential law reweights, with −∞ for an action that is
 * forbidden. Each distinct row is kept once. Each step names a <i>map</i>, which steps may share,
 * and a map gives a row to each run of states. So a C that ignores the state takes one row.
 */
public final class BaseMeasure implements Encoder.Encodable {
  private final double[][] rows;
  private final int[] mapOfStep;

  /** Each map is its runs' first states, then their rows. */
  private final int[][] maps;

  private BaseMeasure(double[][] rows, int[] mapOfStep, int[][] maps) {
    this.rows = rows;
    this.mapOfStep = mapOfStep;
    this.maps = maps;
  }

  /** Collects the steps, in any order. */
  public static final class Builder {
    private final Map<DoubleBuffer, Integer> rowNumbers = new HashMap<>();
    private final Map<IntBuffer, Integer> mapNumbers = new HashMap<>();
    private final List<double[]> rows = new ArrayList<>();
    private final List<int[]> maps = new ArrayList<>();
    private final int[] mapOfStep;

    /** A builder for this many steps. */
    public Builder(int steps) {
      mapOfStep = new int[steps];
      Arrays.fill(mapOfStep, -1);
    }

    /** Sets a step's log weights, laid out as [action][state]. */
    public void set(int step, double[][] logs) {
      int states = logs[0].length;
      int[] starts = new int[states];
      int[] rowOfRun = new int[states];
      int runs = 0;
      double[] row = new double[logs.length];
      for (int x = 0; x < states; x++) {
        for (int u = 0; u < row.length; u++) row[u] = logs[u][x];
        if (runs > 0 && Arrays.equals(row, rows.get(rowOfRun[runs - 1]))) continue;
        double[] copy = row.clone();
        starts[runs] = x;
        rowOfRun[runs++] =
            rowNumbers.computeIfAbsent(DoubleBuffer.wrap(copy), key -> append(rows, copy));
      }
      int[] map = Arrays.copyOf(starts, 2 * runs);
      System.arraycopy(rowOfRun, 0, map, runs, runs);
      mapOfStep[step] = mapNumbers.computeIfAbsent(IntBuffer.wrap(map), key -> append(maps, map));
    }

    private static <T> int append(List<T> list, T item) {
      list.add(item);
      return list.size() - 1;
    }

    /** The measure. Every step must have been set. */
    public BaseMeasure build() {
      return new BaseMeasure(
          rows.toArray(new double[0][]), mapOfStep.clone(), maps.toArray(new int[0][]));
    }
  }

  /** The row at a step and state, which is shared: do not change it. */
  public double[] row(int step, int state) {
    int[] map = maps[mapOfStep[step]];
    int runs = map.length / 2;
    int found = Arrays.binarySearch(map, 0, runs, state);
    return rows[map[runs + (found >= 0 ? found : -found - 2)]];
  }

  void check(int steps, int states, int actions) {
    Decoder.require(mapOfStep.length == steps, "the base measure does not fit the steps");
    for (int map : mapOfStep) Decoder.require(map >= 0 && map < maps.length, "a step names no map");
    for (double[] row : rows) {
      Decoder.require(row.length == actions, "a row of weights has the wrong size");
      for (double log : row)
        Decoder.require(log < Double.POSITIVE_INFINITY, "a weight is not finite");
    }
    for (int[] map : maps) {
      int runs = map.length / 2;
      Decoder.require(
          runs > 0 && map.length == 2 * runs && map[0] == 0, "a map does not cover the states");
      for (int i = 0; i < runs; i++) {
        Decoder.require(
            map[i] < (i + 1 < runs ? map[i + 1] : states), "a map's runs are out of order");
        Decoder.require(map[runs + i] >= 0 && map[runs + i] < rows.length, "a run names no row");
      }
    }
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(rows.length);
    for (double[] row : rows) out.f64s(row);
    out.i32s(mapOfStep);
    out.i32(maps.length);
    for (int[] map : maps) out.i32s(map);
  }

  static BaseMeasure read(Decoder in) {
    double[][] rows = new double[in.count(Integer.BYTES)][];
    for (int i = 0; i < rows.length; i++) rows[i] = in.f64s();
    int[] mapOfStep = in.i32s();
    int[][] maps = new int[in.count(Integer.BYTES)][];
    for (int i = 0; i < maps.length; i++) maps[i] = in.i32s();
    return new BaseMeasure(rows, mapOfStep, maps);
  }
}
