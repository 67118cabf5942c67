package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Limits;

/** Refuses a plant that is too large, before anything is allocated for it. */
public final class PlantSizeLimits {
  private PlantSizeLimits() {}

  public static void require(Node plant, double states, double actions) {
    String fix =
        switch (plant.isMap() ? plant.get("type").text() : "boolean") {
          case "equations" -> "Use fewer points or fewer variables";
          case "boolean" -> "Use fewer genes or fewer inputs";
          case "grid" -> "Use a smaller or coarser map";
          default -> "Use fewer states or fewer actions";
        };
    Limits.require(plant.place(), states, Limits.STATES, "states", fix);
    Limits.require(plant.place(), actions, Limits.ACTIONS, "actions", fix);
    Limits.require(
        plant.place(), states * actions, Limits.PAIRS, "pairs of a state and an action", fix);
  }
}
