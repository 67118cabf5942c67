package dev.formiga.control.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.CellSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapsTest {
  /** Two rows of five: free, unknown (205) and occupied pixels. */
  private static final int[] SHADES = {254, 254, 254, 205, 254, 254, 254, 0, 254, 10};

  @TempDir Path folder;

  private String drawn(String keys) throws IOException {
    Path file = Files.writeString(folder.resolve("s.yaml"), "plant: {type: grid, " + keys + "}");
    CellSpace cells = (CellSpace) Scenario.load(file).plant().states();
    StringJoiner rows = new StringJoiner("/");
    for (int row = 0; row < cells.rows(); row++) {
      StringBuilder marks = new StringBuilder();
      for (int column = 0; column < cells.columns(); column++)
        marks.append(cells.at(row, column) < 0 ? 'X' : '.');
      rows.add(marks);
    }
    return rows.toString();
  }

  @Test
  void aMovingAiMapHasHeightBeforeWidthAndThreeFreeMarks() throws IOException {
    Files.writeString(
        folder.resolve("a.map"),
        "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nTW.O\r\n\r\n");
    assertEquals("...X/XX.X", drawn("map: a.map"));
    Files.writeString(folder.resolve("a.map"), "type octile\nheight 2\nwidth 4\nmap\n....\n...\n");
    assertTrue(
        assertThrows(InputException.class, () -> drawn("map: a.map"))
            .getMessage()
            .contains("a.map:6"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "binary.pgm; free_thresh: 0.196; ; ...X./..X.X",
        "plain.pgm; free_thresh: 0.196; ; ...X./..X.X",
        "grey.png; free_thresh: 0.196; ; ...X./..X.X",
        "colour.png; free_thresh: 0.196, mode: scale; ; ...X./..X.X",
        "binary.pgm; free_thresh: 0.25; ; ...X./..X.X",
        "colour.png; free_thresh: 0.25; unknown: blocked; ...X./..X.X",
        "binary.pgm; free_thresh: 0.25; unknown: free; ...../..X.X",
        "binary.pgm; free_thresh: 0.196; unknown: free; ...X./..X.X",
        "binary.pgm; free_thresh: 0.25, negate: 1; ; XXXXX/XX.X.",
        "binary.pgm; free_thresh: 0.05, mode: raw; ; XXXXX/XX.XX",
        "binary.pgm; free_thresh: 0.25; cell: 0.1; .XX"
      })
  void aRosMapFollowsItsThresholds(String image, String keys, String cell, String expected)
      throws IOException {
    StringBuilder binary = new StringBuilder("P5\n# made here\n5 2\n255\n");
    StringBuilder plain = new StringBuilder("P2 5 2 255");
    BufferedImage grey = new BufferedImage(5, 2, BufferedImage.TYPE_BYTE_GRAY);
    BufferedImage colour = new BufferedImage(5, 2, BufferedImage.TYPE_INT_ARGB);
    for (int i = 0; i < SHADES.length; i++) {
      binary.append((char) SHADES[i]);
      plain.append(' ').append(SHADES[i]);
      grey.getRaster().setSample(i % 5, i / 5, 0, SHADES[i]);
      colour.setRGB(i % 5, i / 5, 0xFF000000 | SHADES[i] * 0x010101);
    }
    Files.writeString(folder.resolve("binary.pgm"), binary, StandardCharsets.ISO_8859_1);
    Files.writeString(folder.resolve("plain.pgm"), plain);
    ImageIO.write(grey, "png", folder.resolve("grey.png").toFile());
    ImageIO.write(colour, "png", folder.resolve("colour.png").toFile());
    Files.writeString(
        folder.resolve("m.yaml"),
        "{image: "
            + image
            + ", resolution: 0.05, origin: [0, 0, 0], occupied_thresh: 0.65, maker: x, "
            + keys
            + "}");
    assertEquals(expected, drawn("map: m.yaml" + (cell == null ? "" : ", " + cell)));
  }
}
