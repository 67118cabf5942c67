package dev.formiga.control.expr;

import dev.formiga.control.expr.LoopShape.Instruction;
import dev.formiga.runtime.expr.Operations;
import dev.formiga.runtime.expr.Operator;
import java.lang.invoke.MethodHandles;
import java.util.Locale;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Turns a {@link LoopShape} into a class. The code calls the same methods of {@link Math} and
 * {@link Operations} as {@link Operator#apply} does. No text of a scenario enters it.
 */
final class LoopCompiler {
  private static final String OBJECT = Type.getInternalName(Object.class);

  // These are the local variables of ItemLoop.run. Those of the values and arrays follow.
  private static final int COLUMNS = 1;
  private static final int SCALARS = 2;
  private static final int OPERANDS = 3;
  private static final int COUNT = 4;
  private static final int ITEM = 5;

  private final LoopShape shape;
  private final MethodVisitor code;
  private final int inputs;

  private LoopCompiler(LoopShape shape, MethodVisitor code) {
    this.shape = shape;
    this.code = code;
    inputs = shape.inputIsColumn().size();
  }

  static ItemLoop compile(LoopShape shape) {
    String type = Type.getInternalName(ItemLoop.class);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(
        Opcodes.V17, Opcodes.ACC_FINAL, type + "$Generated", null, OBJECT, new String[] {type});
    MethodVisitor constructor = writer.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitCode();
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    finish(constructor);
    MethodVisitor run = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "([[D[D[II)V", null, null);
    run.visitCode();
    new LoopCompiler(shape, run).write();
    finish(run);
    writer.visitEnd();
    try {
      Class<?> loop =
          MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
      return loop.asSubclass(ItemLoop.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("an expression could not be compiled", e);
    }
  }

  private static void finish(MethodVisitor method) {
    method.visitInsn(Opcodes.RETURN);
    method.visitMaxs(0, 0);
    method.visitEnd();
  }

  private void write() {
    for (int operand = 0; operand < inputs + shape.results().size(); operand++) fetch(operand);
    Label test = new Label();
    Label end = new Label();
    code.visitInsn(Opcodes.ICONST_0);
    code.visitVarInsn(Opcodes.ISTORE, ITEM);
    code.visitLabel(test);
    code.visitVarInsn(Opcodes.ILOAD, ITEM);
    code.visitVarInsn(Opcodes.ILOAD, COUNT);
    code.visitJumpInsn(Opcodes.IF_ICMPGE, end);
    writeItem();
    code.visitIincInsn(ITEM, 1);
    code.visitJumpInsn(Opcodes.GOTO, test);
    code.visitLabel(end);
  }

  /** Copies an operand's array, or its common value, into a local variable. */
  private void fetch(int operand) {
    boolean column = operand >= inputs || shape.inputIsColumn().get(operand);
    code.visitVarInsn(Opcodes.ALOAD, column ? COLUMNS : SCALARS);
    code.visitVarInsn(Opcodes.ALOAD, OPERANDS);
    code.visitIntInsn(Opcodes.SIPUSH, operand);
    code.visitInsn(Opcodes.IALOAD);
    code.visitInsn(column ? Opcodes.AALOAD : Opcodes.DALOAD);
    if (column) code.visitVarInsn(Opcodes.ASTORE, array(operand));
    else code.visitVarInsn(Opcodes.DSTORE, value(operand));
  }

  private void writeItem() {
    for (int input = 0; input < inputs; input++) {
      if (!shape.inputIsColumn().get(input)) continue;
      pushElement(input);
      code.visitInsn(Opcodes.DALOAD);
      code.visitVarInsn(Opcodes.DSTORE, value(input));
    }
    int next = inputs;
    for (Instruction instruction : shape.body()) {
      for (int argument : instruction.arguments())
        code.visitVarInsn(Opcodes.DLOAD, value(argument));
      apply(instruction);
      code.visitVarInsn(Opcodes.DSTORE, value(next++));
    }
    for (int k = 0; k < shape.results().size(); k++) {
      pushElement(inputs + k);
      code.visitVarInsn(Opcodes.DLOAD, value(shape.results().get(k)));
      code.visitInsn(Opcodes.DASTORE);
    }
  }

  private void pushElement(int operand) {
    code.visitVarInsn(Opcodes.ALOAD, array(operand));
    code.visitVarInsn(Opcodes.ILOAD, ITEM);
  }

  private void apply(Instruction instruction) {
    Operator operator = instruction.operator();
    int arguments = instruction.arguments().size();
    if (operator == null) {
      call(Operations.class, "choose", arguments);
      return;
    }
    String name = operator.name().toLowerCase(Locale.ROOT);
    switch (operator) {
      case ADD -> code.visitInsn(Opcodes.DADD);
      case SUBTRACT -> code.visitInsn(Opcodes.DSUB);
      case MULTIPLY -> code.visitInsn(Opcodes.DMUL);
      case DIVIDE -> code.visitInsn(Opcodes.DDIV);
      case NEGATE -> code.visitInsn(Opcodes.DNEG);
      case SIGN -> call(Math.class, "signum", arguments);
      case ROUND -> call(Math.class, "rint", arguments);
      case AT_MOST -> call(Operations.class, "atMost", arguments);
      case AT_LEAST -> call(Operations.class, "atLeast", arguments);
      case POWER, LESS, GREATER, EQUAL, UNEQUAL, AND, OR, NOT, MOD, WRAP ->
          call(Operations.class, name, arguments);
      default -> call(Math.class, name, arguments);
    }
  }

  private void call(Class<?> owner, String method, int arguments) {
    String descriptor = "(" + "D".repeat(arguments) + ")D";
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(owner), method, descriptor, false);
  }

  /** The local variable of a value. A double takes two. */
  private static int value(int number) {
    return ITEM + 1 + 2 * number;
  }

  /** The local variable of an operand's array. */
  private int array(int operand) {
    return value(inputs + shape.body().size()) + operand;
  }
}
