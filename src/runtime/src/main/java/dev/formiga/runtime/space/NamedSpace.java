package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list of names. A point has one coordinate: the position in the list. */
public final class NamedSpace implements Space {
  static final int KIND = 1;

  private final List<String> variables;
  private final List<String> names;
  private final Map<String, Integer> indices = new HashMap<>();

  /** Distinct names, under one variable such as {@code state} or {@code action}. */
  public NamedSpace(String variable, List<String> names) {
    this.variables = List.of(variable);
    this.names = List.copyOf(names);
    for (String name : names) indices.put(name, indices.size());
    Decoder.require(
        !names.isEmpty() && indices.size() == names.size(), "names are missing or repeated");
  }

  /** The names, in order. */
  public List<String> names() {
    return names;
  }

  @Override
  public List<String> variables() {
    return variables;
  }

  @Override
  public List<String> valueNames(int variable) {
    return names;
  }

  @Override
  public double valueOf(int variable, String name) {
    int index = indexOf(name);
    return index < 0 ? Double.NaN : index;
  }

  @Override
  public int size() {
    return names.size();
  }

  @Override
  public void point(int index, double[] point, int offset) {
    point[offset] = index;
  }

  @Override
  public int locate(double[] point) {
    int index = (int) point[0];
    return index == point[0] && index >= 0 && index < names.size() ? index : -1;
  }

  @Override
  public String describe(double[] point) {
    int index = locate(point);
    return index < 0 ? Space.super.describe(point) : names.get(index);
  }

  @Override
  public int indexOf(String name) {
    return indices.getOrDefault(name, -1);
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(KIND);
    out.text(variables.get(0));
    out.texts(names);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NamedSpace that
        && variables.equals(that.variables)
        && names.equals(that.names);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }
}
