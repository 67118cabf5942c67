package dev.formiga.fleet.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import tools.jackson.jr.ob.JSON;

class PageDataTest {
  @Property(seed = "1")
  void textComesBackUnchangedAndOpensNoElement(
      @ForAll @Chars({'<', '/', '!', '-', '\\', '"', 'u', '\n', '%', 'é'}) String text) {
    String json = PageData.json(Map.of(text, List.of(text)));
    assertFalse(json.contains("<") || json.contains("\n"), json);
    assertEquals(Map.of(text, List.of(text)), JSON.std.mapFrom(json));
  }

  @Test
  void numbersThatAreNotFiniteBecomeGaps() {
    Object[] values = {Double.NaN, new double[] {1.5, Double.POSITIVE_INFINITY}};
    assertEquals("{\"v\":[null,[1.5,null]]}", PageData.json(Map.of("v", values)));
  }

  @Test
  void roundingKeepsSmallChangesOfLargeValues() {
    assertEquals("{\"v\":[0.333333,2.0]}", PageData.json(Map.of("v", new double[] {1.0 / 3, 2})));
    assertEquals(
        "{\"v\":[4500000.125,4500000.5]}",
        PageData.json(Map.of("v", new double[] {4500000.125, 4500000.5})));
  }
}
