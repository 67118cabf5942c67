package dev.formiga.bench;

import dev.formiga.cli.lines.LineAnswers;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The job that answers lines of state. */
final class ActWorkload {
  private ActWorkload() {}

  static Job job(Path folder, int scale) throws IOException {
    Path law = folder.resolve("act.fpc");
    Synthesizer.synthesize(Scenario.load(Path.of("config/fridges.yaml"))).controller().save(law);
    Path lines = folder.resolve("states.jsonl");
    try (Writer out = Files.newBufferedWriter(lines)) {
      for (int i = 0; i < 100_000 * scale; i++) {
        out.write(
            "{\"id\": "
                + i
                + ", \"t\": "
                + i % 300
                + ", \"temp\": "
                + (250 + i % 401) / 100.0
                + ", \"cooling\": 0}\n");
      }
    }
    return new Job(
        "act",
        "100,000 lines",
        List.of("act", "--controller", law, "<", lines),
        () -> {
          try (InputStream in = Files.newInputStream(lines)) {
            new LineAnswers(Controller.load(law), RandomStreams.distinct(""))
                .serve(in, OutputStream.nullOutputStream());
          }
        });
  }
}
