package dev.formiga.control.model.kernel;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * A reusable sparse vector, such as the next states of one state and action with their
 * probabilities.
 */
public final class Row {
  private int[] indices = new int[8];
  private double[] values = new double[8];
  private int size;

  /** The number of entries. */
  public int size() {
    return size;
  }

  /** The index of entry {@code i}. */
  public int index(int i) {
    return indices[i];
  }

  /** The value of entry {@code i}. */
  public double value(int i) {
    return values[i];
  }

  /** The indices, in a new array. */
  public int[] indices() {
    return Arrays.copyOf(indices, size);
  }

  /** The values, in a new array. */
  public double[] values() {
    return Arrays.copyOf(values, size);
  }

  /** Removes every entry. */
  public void clear() {
    size = 0;
  }

  /** Appends an entry, unless its value is 0. */
  public void add(int index, double value) {
    if (value == 0) return;
    if (size == indices.length) {
      indices = Arrays.copyOf(indices, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    indices[size] = index;
    values[size++] = value;
  }

  /** Sorts the entries by index, and replaces those that have the same index with their sum. */
  public void merge() {
    long[] order = new long[size];
    for (int i = 0; i < size; i++) order[i] = (long) indices[i] << Integer.SIZE | i;
    Arrays.sort(order);
    double[] given = values();
    size = 0;
    for (long entry : order) {
      int index = (int) (entry >> Integer.SIZE);
      if (size > 0 && indices[size - 1] == index) values[size - 1] += given[(int) entry];
      else add(index, given[(int) entry]);
    }
  }

  /** The sum of value · vector[index] over the entries. */
  public double dot(double[] vector) {
    double sum = 0;
    for (int i = 0; i < size; i++) sum += values[i] * vector[indices[i]];
    return sum;
  }

  /** Draws an entry, from 0 to {@code size() − 1}, by values that sum to 1. */
  public int draw(RandomGenerator random) {
    double left = random.nextDouble();
    for (int i = 0; i < size - 1; i++) {
      left -= values[i];
      if (left < 0) return i;
    }
    return size - 1;
  }

  /** The entropy −Σ p ln p of the values, in nats. */
  public double entropy() {
    double sum = 0;
    for (int i = 0; i < size; i++) sum -= values[i] * Math.log(values[i]);
    return sum;
  }
}
