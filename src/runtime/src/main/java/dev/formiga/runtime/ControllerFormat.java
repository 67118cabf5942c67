package dev.formiga.runtime;

/**
 * The constants of the controller file, which docs/controller-file.md gives byte by byte.
 *
 * <pre>
 * | magic 8 | version 4 | file length 8 | { tag 4 | length 8 | payload }... | SHA-256 32 |
 * </pre>
 */
final class ControllerFormat {
  /** The bytes 89 'F' 'P' 'C' CR LF 1A LF, which no transfer in text mode leaves alone. */
  static final long MAGIC = 0x0A1A0A0D43504689L;

  static final int VERSION = 2;

  /** A controller with no origin is still written in this version, so its digest never changes. */
  static final int VERSION_WITHOUT_ORIGIN = 1;

  static final int HEADER_BYTES = 20;

  static final String SCHEDULE = "PLAN";
  static final String START = "time";
  static final String LOOP = "LOOP";
  static final String FIRST = "FROM";
  static final String STATES = "STAT";
  static final String ACTIONS = "ACTS";
  static final String LAW = "LAWS";
  static final String SAFE = "SAFE";
  static final String TILT = "TILT";
  static final String ORIGIN = "ORIG";
  static final String CLASSES = "CLAS";

  static final int SAFE_UNSET = 0;
  static final int SAFE_NONE = 1;
  static final int SAFE_FIXED = 2;
  static final int SAFE_NOMINAL = 3;

  private ControllerFormat() {}
}
