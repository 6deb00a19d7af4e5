package dev.offload.offloading.transaction;

import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** JPA keeps every entity that a transaction has read, so a long stream would fill the heap. */
public final class PersistenceContexts {
    private PersistenceContexts() {}

    /** Detaches the entities of the current transaction. */
    public static void clear() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            if (resource instanceof EntityManagerHolder holder) {
                holder.getEntityManager().clear();
            }
        }
    }
}
