package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.fleet.page.MapBlocks;
import dev.formiga.fleet.page.Raster;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.result.FloorUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Robots moving on their map, their lanes, and where they wait: at most 1.2 MB. */
final class FloorCharts {
  /** Maps are drawn cell by cell up to this many along a side. */
  private static final int MAP_SIDE = 384;

  /** The most positions of robots, over all the frames. */
  private static final int MAX_POSITIONS = 60_000;

  private static final int MAX_ARROWS = 5000;

  /** A lane is drawn if its flow is at least this share of the busiest lane's. */
  private static final double FAINTEST_LANE = 0.05;

  private record Lane(int position, int heading, int load, double flow) {}

  private FloorCharts() {}

  static Map<String, Object> of(FloorUse use, CellSpace map) {
    MapBlocks blocks = new MapBlocks(map.withExtras(List.of()), MAP_SIDE);
    int frames = Math.min(use.cells().length, MAX_POSITIONS / use.cells()[0].length);
    int skipped = use.cells().length - frames;
    int[][] robots = new int[frames][];
    for (int frame = 0; frame < frames; frame++) {
      int[] cells = use.cells()[skipped + frame];
      int[] loads = use.robotLoads()[skipped + frame];
      robots[frame] =
          IntStream.range(0, cells.length)
              .filter(k -> cells[k] >= 0)
              .map(k -> map.cell(cells[k]) * use.loads().size() + loads[k])
              .toArray();
    }
    List<Lane> lanes = lanes(use, map);
    double busiest = lanes.isEmpty() ? 0 : lanes.get(0).flow;
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("x", blocks.across().data());
    data.put("y", blocks.down().data());
    data.put("block", blocks.side());
    data.put("mapColumns", map.columns());
    data.put("loads", use.loads().stream().map(label -> clip(label, 60)).toList());
    data.put("firstStep", use.firstStep() + skipped);
    data.put("robots", robots);
    data.put("loading", Raster.pack(blocks.sum(use.loading())));
    data.put("waiting", Raster.pack(blocks.sum(use.waiting())));
    data.put("busiest", busiest);
    data.put(
        "lanes",
        lanes.stream()
            .filter(lane -> lane.flow >= FAINTEST_LANE * busiest)
            .limit(MAX_ARROWS)
            .map(
                lane ->
                    new int[] {
                      lane.position, lane.heading, lane.load, (int) (100 * lane.flow / busiest)
                    })
            .toList());
    return data;
  }

  /** The net flow of each load between neighbouring cells, busiest first. */
  private static List<Lane> lanes(FloorUse use, CellSpace map) {
    List<Lane> lanes = new ArrayList<>();
    for (int load = 0; load < use.loads().size(); load++) {
      double[][] flows = use.flows()[load];
      for (int heading = 0; heading < flows.length; heading++) {
        for (int cell = 0; cell < map.cellCount(); cell++) {
          if (flows[heading][cell] == 0) continue;
          int next = FloorUse.neighbour(map, cell, heading);
          double net = flows[heading][cell] - flows[(heading + 2) % 4][next];
          if (net > 0) lanes.add(new Lane(map.cell(cell), heading, load, net));
        }
      }
    }
    lanes.sort(Comparator.comparingDouble(Lane::flow).reversed());
    return lanes;
  }
}
