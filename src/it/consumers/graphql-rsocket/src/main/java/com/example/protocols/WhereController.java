package com.example.protocols;

import com.example.common.Where;
import dev.offload.Blocking;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.stereotype.Controller;

@Blocking
@Controller
class WhereController {

    @QueryMapping("where")
    String field() {
        return Where.now();
    }

    @MessageMapping("where")
    String message() {
        return Where.now();
    }
}
