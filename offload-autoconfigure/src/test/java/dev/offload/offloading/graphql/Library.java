package dev.offload.offloading.graphql;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.OffloadRejectedException;
import dev.offload.support.Flows;
import dev.offload.support.Gate;
import dev.offload.support.Where;
import graphql.GraphQLError;
import graphql.GraphqlErrorBuilder;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetchingEnvironment;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Positive;
import java.security.Principal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kotlinx.coroutines.flow.Flow;
import org.dataloader.DataLoader;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.data.method.annotation.GraphQlExceptionHandler;
import org.springframework.graphql.data.method.annotation.MutationMapping;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.SchemaMapping;
import org.springframework.graphql.data.method.annotation.SubscriptionMapping;
import org.springframework.graphql.execution.BatchLoaderRegistry;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The controller of {@code library.graphqls}. */
@Controller
@Blocking
class Library {
    static final Queue<String> SEEN = new ConcurrentLinkedQueue<>();
    static volatile Gate gate = new Gate();

    record Book(int id) {}

    Library(BatchLoaderRegistry loaders) {
        loaders.<Integer, String>forName("authors").registerBatchLoader((ids, environment) -> {
            SEEN.add("batch of " + ids.size());
            return Flux.fromIterable(ids).map(id -> "author " + id);
        });
    }

    @QueryMapping
    String plain() {
        return Where.now();
    }

    @QueryMapping
    Mono<String> mono() {
        return Mono.fromSupplier(Where::now);
    }

    @QueryMapping
    Flux<String> flux() {
        return Flux.range(0, 2).map(number -> Where.now());
    }

    @QueryMapping
    Flow<String> flow() {
        return Flows.whereItResumes();
    }

    @QueryMapping
    CompletableFuture<String> future() {
        return CompletableFuture.completedFuture(Where.now());
    }

    @QueryMapping
    Callable<String> callable() {
        return Where::now;
    }

    @NonBlocking
    @QueryMapping
    Callable<String> exemptCallable() {
        return Where::now;
    }

    @NonBlocking
    @QueryMapping
    Mono<String> exempt() {
        return Mono.just(Where.now());
    }

    @QueryMapping
    String nothing() {
        return null;
    }

    @QueryMapping
    DataFetcherResult<String> partial() {
        return DataFetcherResult.<String>newResult()
                .data("some")
                .error(error("missing"))
                .build();
    }

    @QueryMapping
    String invalid() {
        throw new UnsupportedOperationException();
    }

    @QueryMapping
    String validated(@Argument @Positive int count) {
        return Where.now();
    }

    @QueryMapping
    String user(Principal principal) {
        return principal.getName() + " "
                + SecurityContextHolder.getContext().getAuthentication().getName();
    }

    @PreAuthorize("hasRole('admin')")
    @QueryMapping
    Mono<String> secured() {
        return Mono.just(Where.now());
    }

    @PreAuthorize("hasRole('admin')")
    @QueryMapping
    String securedPlain() {
        return Where.now();
    }

    @QueryMapping
    List<Book> books(@Argument int count) {
        return IntStream.range(0, count).mapToObj(Book::new).toList();
    }

    @SchemaMapping(typeName = "Item")
    String shelf() {
        return Where.now();
    }

    @BatchMapping(typeName = "Item")
    Flux<String> shelves(List<Book> books) {
        return Flux.fromIterable(books).map(book -> Where.now());
    }

    @SchemaMapping
    CompletableFuture<String> author(Book book, DataLoader<Integer, String> authors) {
        return authors.load(book.id());
    }

    @SchemaMapping
    String joinedAuthor(Book book, DataFetchingEnvironment environment) {
        return environment
                .<Integer, String>getDataLoader("authors")
                .load(book.id())
                .join();
    }

    @BatchMapping
    List<String> listed(List<Book> books) {
        return Collections.nCopies(books.size(), books.size() + " " + Where.now());
    }

    @BatchMapping
    Callable<Map<Book, String>> mapped(Set<Book> books) {
        return () -> books.stream().collect(Collectors.toMap(book -> book, book -> books.size() + " " + Where.now()));
    }

    @MutationMapping
    String append(@Argument String text) {
        SEEN.add(text);
        return text.equals("hold") ? gate.pass() : Where.now();
    }

    @MutationMapping
    Mono<String> held() {
        return Mono.fromCallable(gate::pass)
                .flatMap(thread -> Mono.delay(Duration.ofMillis(1)))
                .map(tick -> "done")
                .doOnNext(SEEN::add);
    }

    @SubscriptionMapping
    Flux<String> rows() {
        return Flux.range(0, 300)
                .map(number -> Where.now())
                .concatWith(Flux.never())
                .doOnCancel(() -> SEEN.add("cancel " + Where.now()));
    }

    @NonBlocking
    @SubscriptionMapping
    Flux<Book> arrivals() {
        return Flux.range(0, 3).map(Book::new);
    }

    @SchemaMapping
    int heldIfFirst(Book book) {
        if (book.id() == 0) {
            gate.pass();
        }
        SEEN.add("book " + book.id());
        return book.id();
    }

    @GraphQlExceptionHandler({
        UnsupportedOperationException.class,
        OffloadRejectedException.class,
        ConstraintViolationException.class
    })
    GraphQLError handle(Exception error) {
        return error(error.getClass().getSimpleName() + " " + Where.now());
    }

    private static GraphQLError error(String message) {
        return GraphqlErrorBuilder.newError().message(message).build();
    }
}
