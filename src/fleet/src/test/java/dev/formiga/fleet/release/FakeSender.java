package dev.formiga.fleet.release;

import dev.formiga.runtime.Controller;

/** A broadcaster that can run any controller, and sends nothing by itself. */
final class FakeSender implements Switchover.Sender {
  Controller controller;
  boolean leading;
  Controller successor;

  /** The step of the run's next frame. */
  long step;

  FakeSender(Controller controller) {
    this.controller = controller;
  }

  @Override
  public void check(Controller next) {}

  @Override
  public void use(Controller next) {
    controller = next;
    successor = null;
  }

  @Override
  public void useWhenDue(Controller next) {
    if (beginsLater(next)) successor = next;
    else use(next);
  }

  @Override
  public Controller successor() {
    return successor;
  }

  @Override
  public boolean beginsLater(Controller next) {
    return step < next.schedule().first();
  }

  @Override
  public boolean hasEnded(Controller next) {
    return !beginsLater(next) && next.schedule().lawStep(step) < 0;
  }

  @Override
  public Controller controller() {
    return controller;
  }

  @Override
  public boolean isLeading() {
    return leading;
  }
}
