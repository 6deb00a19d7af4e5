package dev.offload.detection.blockhound;

import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Puts back the parameter names that Java 17 drops when it retransforms a loaded class. Without them, a controller
 * that an integration names could no longer bind a {@code @PathVariable}.
 */
final class ParameterNames implements ClassFileTransformer {

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            String name,
            @Nullable Class<?> loaded,
            ProtectionDomain domain,
            byte[] code) {
        if (loader == null || loaded == null) {
            return null;
        }
        Map<String, Executable> members = new HashMap<>();
        for (Method method : loaded.getDeclaredMethods()) {
            members.put(method.getName() + Type.getMethodDescriptor(method), method);
        }
        for (Constructor<?> constructor : loaded.getDeclaredConstructors()) {
            members.put("<init>" + Type.getConstructorDescriptor(constructor), constructor);
        }
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code).accept(new Restorer(writer, members), 0);
        return writer.toByteArray();
    }

    private static final class Restorer extends ClassVisitor {

        private final Map<String, Executable> members;

        Restorer(ClassWriter writer, Map<String, Executable> members) {
            super(SpringAsmInfo.ASM_VERSION, writer);
            this.members = members;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
            Executable member = members.get(name + type);
            if (member == null) {
                return method;
            }
            for (Parameter parameter : member.getParameters()) {
                method.visitParameter(parameter.isNamePresent() ? parameter.getName() : null, parameter.getModifiers());
            }
            return new MethodVisitor(api, method) {
                @Override
                public void visitParameter(String kept, int modifiers) {
                    // A later Java keeps the names, and they have just been written.
                }
            };
        }
    }
}
