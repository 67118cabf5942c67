package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.fleet.page.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  @Test
  void drawsOnEveryScreenAndShowsMarkupAsText(@TempDir Path folder) throws IOException {
    String name = "</script><!--<b>%s & co";
    Path file = folder.resolve("page.html");
    new Page(PageTest.class, "sample-page.js")
        .write(file, Map.of("name", name, "values", new double[] {1, 3, Double.NaN, 2, 4}));
    try (Browser browser = new Browser().open(file)) {
      assertEquals(name, browser.find("h1").getText());
      assertTrue(browser.find(".legend").getText().contains(name));
      assertEquals(List.of(), browser.findAll("b"));
      String picture = "document.querySelector('canvas').toDataURL()";
      browser.screen(360, false).assertDrawn();
      Object light = browser.evaluate(picture);
      browser.screen(360, true).assertDrawn();
      assertNotEquals(light, browser.evaluate(picture));
    }
  }
}
