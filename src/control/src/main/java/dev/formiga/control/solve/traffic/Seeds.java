package dev.formiga.control.solve.traffic;

/** The seeds of a traffic design's random streams, one for each use. */
final class Seeds {
  static final long LANES = 1;
  static final long COMPARING = 2;
  static final long IMPROVING = 3;
  static final long MEASURING = 4;
  static final long PRICING = 5;
  static final long PEAKS = 6;

  private Seeds() {}
}
