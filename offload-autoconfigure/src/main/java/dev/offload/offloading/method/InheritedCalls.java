package dev.offload.offloading.method;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reads from the class files of a bean's supertypes which of the bean's methods their code calls. */
final class InheritedCalls {
    private final Class<?> beanClass;

    /** For each supertype, and each of its methods by name and descriptor, the methods of its own type that it calls. */
    private final Map<Class<?>, Map<String, Set<String>>> calls = new HashMap<>();

    InheritedCalls(Class<?> beanClass) {
        this.beanClass = beanClass;
    }

    /** Whether {@code caller} is inherited or replaces a default method, and calls {@code target} through such methods. */
    boolean reaches(Method caller, Method target) {
        return reaches(caller, target, new HashSet<>());
    }

    /** Whether this is a protected method that a superclass calls. */
    boolean isTemplateHook(Method method) {
        return Modifier.isProtected(method.getModifiers())
                && Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(beanClass))
                        .anyMatch(caller ->
                                caller.getDeclaringClass() != method.getDeclaringClass() && reaches(caller, method));
    }

    private boolean reaches(Method caller, Method target, Set<Method> visited) {
        Class<?> declaring = caller.getDeclaringClass();
        if ((declaring == beanClass && !overridesDefaultMethod(caller))
                || declaring == Object.class
                || !visited.add(caller)) {
            return false;
        }
        Set<String> callees =
                calls.computeIfAbsent(declaring, InheritedCalls::read).getOrDefault(signature(caller), Set.of());
        return Stream.concat(
                        Arrays.stream(ReflectionUtils.getAllDeclaredMethods(declaring)),
                        Arrays.stream(declaring.getMethods()))
                .filter(callee -> callees.contains(signature(callee)))
                .anyMatch(callee -> {
                    Method resolved = AopUtils.getMostSpecificMethod(callee, beanClass);
                    return resolved.equals(AopUtils.getMostSpecificMethod(target, beanClass))
                            || reaches(resolved, target, visited);
                });
    }

    private boolean overridesDefaultMethod(Method method) {
        return ClassUtils.getAllInterfacesForClassAsSet(beanClass).stream()
                .flatMap(each -> Arrays.stream(each.getMethods()))
                .anyMatch(other -> other.isDefault() && signature(other).equals(signature(method)));
    }

    private static String signature(Method method) {
        return method.getName() + Type.getMethodDescriptor(method);
    }

    private static Map<String, Set<String>> read(Class<?> type) {
        Map<String, Set<String>> calls = new HashMap<>();
        String self = Type.getInternalName(type);
        ClassVisitor visitor = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                return new Callees(self, calls.computeIfAbsent(name + descriptor, key -> new HashSet<>()));
            }
        };
        try (InputStream file = type.getResourceAsStream("/" + self + ".class")) {
            // A generated class has no file.
            if (file != null) {
                new ClassReader(file).accept(visitor, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return calls;
    }

    private static final class Callees extends MethodVisitor {
        private final String self;
        private final Set<String> found;

        Callees(String self, Set<String> found) {
            super(SpringAsmInfo.ASM_VERSION);
            this.self = self;
            this.found = found;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            add(owner, name, descriptor);
        }

        /** Lambdas and method references, as in {@code Mono.defer(this::load)}. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Handle handle) {
                    add(handle.getOwner(), handle.getName(), handle.getDesc());
                }
            }
        }

        private void add(String owner, String name, String descriptor) {
            if (owner.equals(self)) {
                found.add(name + descriptor);
            }
        }
    }
}
