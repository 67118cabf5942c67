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
  private final Map<String, Integer> members = new HashMap<>();

  /** Distinct names, under one variable such as {@code state} or {@code action}. */
  public NamedSpace(String variable, List<String> names) {
    this.variables = List.of(variable);
    this.names = List.copyOf(names);
    for (String name : names) members.put(name, members.size());
    Decoder.require(
        !names.isEmpty() && members.size() == names.size(), "names are missing or repeated");
  }

  /** The members' names, in order. */
  public List<String> names() {
    return names;
  }

  @Override
  public List<String> variables() {
    return variables;
  }

  @Override
  public int size() {
    return names.size();
  }

  @Override
  public void point(int member, double[] point, int offset) {
    point[offset] = member;
  }

  @Override
  public int locate(double[] point) {
    int member = (int) point[0];
    return member == point[0] && member >= 0 && member < names.size() ? member : -1;
  }

  @Override
  public String describe(double[] point) {
    int member = locate(point);
    return member < 0 ? Space.super.describe(point) : names.get(member);
  }

  @Override
  public int indexOf(String name) {
    return members.getOrDefault(name, -1);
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
