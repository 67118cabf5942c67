package dev.formiga.bench;

import java.io.IOException;
import java.util.List;

/**
 * One piece of work, as a command and as the same calls to the Java API.
 *
 * @param size what grows tenfold, such as "20,000 states"
 * @param command may end with {@code <} and a file for its standard input
 */
record Job(String feature, String size, List<Object> command, Call api) {
  /** Calls to the API, from reading the inputs to writing the outputs. */
  interface Call {
    void run() throws IOException, InterruptedException;
  }
}
