import { apiEngine } from "../../src/memory/engines/lazy";
import { fileStore } from "../../src/memory/file-store";
import { modelProposer } from "../../src/memory/model-proposer";
import { storeService } from "../../src/memory/service";
import { memoryContract } from "../support/memory-contract";

memoryContract((api) => storeService(fileStore, modelProposer(apiEngine({ apiKey: "scripted", baseURL: api.url }))));
